'use client';

import { Bot, Check, Hand } from 'lucide-react';
import { useAction } from '@/components/api/hooks';
import type { Queue } from '@/components/api/queue';
import { Button } from '@/components/ui/button';
import {
  type Conversation,
  claimConversation,
  handBackConversation,
  resolveConversation,
} from '@/lib/protocol/api/desk-inbox';
import { customerName, HandoverBadge, isOpen } from './labels';
import { useShortcuts } from './use-shortcuts';

interface Props {
  conversation: Conversation;
  /** The member at the screen, as a hand-over names its assignee. */
  me: string | undefined;
  inTurn: Queue;
  /** Called when the hand-over has been resolved or handed back. */
  onClosed: () => void;
}

/** Who the conversation is with, and what staff can do with it. */
export function ThreadHeader({ conversation, me, inTurn, onClosed }: Props) {
  const { id, owner, email, handover, erased } = conversation;
  const params = { id };
  const claim = useAction(claimConversation);
  const resolve = useAction(resolveConversation, { success: 'Resolved', onSuccess: onClosed });
  const handBack = useAction(handBackConversation, { success: 'Handed back to the agent', onSuccess: onClosed });

  const open = isOpen(handover);
  const holder = open ? handover?.assignee : null;
  const runClaim = () => inTurn(() => claim.run({ params, body: { force: Boolean(holder) } }));
  const runResolve = () => inTurn(() => resolve.run({ params }));
  const runHandBack = () => inTurn(() => handBack.run({ params }));
  const claimable = !erased && holder !== me;
  const closable = open && !resolve.pending && !handBack.pending;
  useShortcuts({ c: claimable && runClaim, e: closable && runResolve, b: closable && runHandBack });

  return (
    <>
      <div className="flex min-w-0 flex-1 basis-44 md:basis-24 items-center gap-2">
        <h2 className="truncate font-semibold">{customerName(owner, email)}</h2>
        {handover && !open && <HandoverBadge handover={handover} />}
      </div>
      <div className="flex gap-1.5 empty:hidden">
        {claimable && (
          <Button size="sm" icon={Hand} aria-keyshortcuts="C" loading={claim.pending} onClick={runClaim}>
            {holder ? 'Claim instead' : 'Claim'}
          </Button>
        )}
        {open && (
          <>
            <Button size="sm" icon={Bot} aria-keyshortcuts="B" loading={handBack.pending} onClick={runHandBack}>
              Hand back
            </Button>
            <Button size="sm" icon={Check} aria-keyshortcuts="E" loading={resolve.pending} onClick={runResolve}>
              Resolve
            </Button>
          </>
        )}
      </div>
    </>
  );
}
