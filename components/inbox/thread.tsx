'use client';

import { Bot, Check, ChevronLeft, Hand } from 'lucide-react';
import { useState } from 'react';
import { useAction, useApi } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Loaded, Notice } from '@/components/ui/states';
import type { Entry } from '@/lib/protocol/api/desk-chat';
import {
  type Conversation,
  claimConversation,
  type getInboxStatus,
  getThread,
  handBackConversation,
  resolveConversation,
} from '@/lib/protocol/api/desk-inbox';
import type { ResponseOf } from '@/lib/protocol/endpoint';
import { Composer } from './composer';
import { Details } from './details';
import { EntryView } from './entries';
import { customerName, HandoverBadge, isOpen } from './labels';
import { useShortcuts } from './use-shortcuts';

interface Props {
  id: string;
  status: ResponseOf<typeof getInboxStatus> | undefined;
  onBack: () => void;
  /** Called when the hand-over has been resolved or handed back. */
  onClosed: () => void;
}

function Header({ conversation, status, onBack, onClosed }: Props & { conversation: Conversation }) {
  const { id, owner, email, handover, erased } = conversation;
  const params = { id };
  const claim = useAction(claimConversation);
  const resolve = useAction(resolveConversation, { success: 'Resolved', onSuccess: onClosed });
  const handBack = useAction(handBackConversation, { success: 'Handed back to the agent', onSuccess: onClosed });

  const open = isOpen(handover);
  const holder = open ? handover?.assignee : null;
  const closable = open && !resolve.pending && !handBack.pending;
  const commands = {
    c: !erased && holder !== status?.me && (() => claim.run({ params, body: { force: Boolean(holder) } })),
    e: closable && (() => resolve.run({ params })),
    b: closable && (() => handBack.run({ params })),
  };
  useShortcuts(commands);

  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2.5">
      <Button variant="ghost" icon={ChevronLeft} aria-label="Back to the list" className="md:hidden" onClick={onBack} />
      <div className="flex min-w-0 flex-1 basis-48 items-center gap-2 md:pl-1">
        <h2 className="truncate font-semibold">{customerName(owner, email)}</h2>
        {handover && <HandoverBadge handover={handover} />}
      </div>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {commands.c && (
          <Button size="sm" icon={Hand} aria-keyshortcuts="C" loading={claim.pending} onClick={commands.c}>
            {holder ? `Take from ${handover?.assignee_name}` : 'Claim'}
          </Button>
        )}
        {open && (
          <>
            <Button size="sm" icon={Bot} aria-keyshortcuts="B" disabled={!closable} onClick={commands.b || undefined}>
              Hand back
            </Button>
            <Button size="sm" icon={Check} aria-keyshortcuts="E" disabled={!closable} onClick={commands.e || undefined}>
              Resolve
            </Button>
          </>
        )}
      </div>
    </div>
  );
}

/** One page of a conversation, preceded by the earlier pages that have been asked for. */
function Entries({ id, page }: { id: string; page: { entries: Entry[]; next_cursor: string | null } }) {
  const [expanded, setExpanded] = useState(false);
  const cursor = page.next_cursor;
  const earlier = useApi(getThread, expanded && cursor ? { params: { id }, query: { cursor } } : null);
  return (
    <>
      {cursor && expanded && <Loaded query={earlier}>{(older) => <Entries id={id} page={older} />}</Loaded>}
      {cursor && !expanded && (
        <Button size="sm" className="self-center" onClick={() => setExpanded(true)}>
          Show earlier messages
        </Button>
      )}
      {page.entries.map((entry) => (
        <EntryView key={entry.id} entry={entry} />
      ))}
    </>
  );
}

function replyHint({ email, handover }: Conversation, sendsEmail: boolean | undefined): string {
  const silence = handover?.status === 'active' ? 'The agent is silent.' : 'Replying silences the agent.';
  if (!email) return silence;
  return `${silence} ${sendsEmail ? `Also sent to ${email}.` : `No mail server is set up, so ${email} gets no copy.`}`;
}

export function Thread(props: Props) {
  const { id, status } = props;
  const thread = useApi(getThread, { params: { id } }, { live: ['conversations', 'runs'] });
  return (
    <div className="min-h-0 min-w-0 flex-1 overflow-y-auto [&>[role]]:m-4">
      <Loaded query={thread}>
        {(conversation) => (
          <div className="flex flex-col xl:h-full xl:flex-row">
            <div className="flex h-[calc(100dvh-11rem)] min-h-96 min-w-0 flex-col xl:h-auto xl:flex-1">
              <Header {...props} conversation={conversation} />
              {/* A reversed column starts scrolled to its end, and stays there as entries arrive. */}
              <div
                role="log"
                aria-label="Messages"
                // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll the messages
                tabIndex={0}
                className="relative flex flex-1 flex-col-reverse overflow-y-auto p-4 -outline-offset-2"
              >
                <div className="mb-auto flex flex-col gap-3">
                  {conversation.erased && <Notice>This conversation has been erased.</Notice>}
                  <Entries id={id} page={conversation} />
                </div>
              </div>
              {!conversation.erased && <Composer id={id} hint={replyHint(conversation, status?.sends_email)} />}
            </div>
            <Details conversation={conversation} />
          </div>
        )}
      </Loaded>
    </div>
  );
}
