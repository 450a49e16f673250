import { UserRound, WifiOff } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Transcript } from '@/lib/protocol/api/desk-chat';
import type { Widget } from '@/lib/protocol/api/widget';
import type { Language } from '@/lib/protocol/run';
import { Notice } from './bubbles';
import { useChatApi } from './chat-api';
import { Composer } from './composer';
import { Chip } from './controls';
import { isTurn, isUnfinished } from './entries';
import { Messages } from './messages';
import { type Unsent, useConversation } from './use-conversation';
import { useFollowBottom } from './use-follow-bottom';
import { Welcome } from './welcome';
import { useWording } from './wording';

interface ConversationViewProps {
  widget: Widget;
  initial: Transcript | null;
  language: Language;
  onWrite: (message: string) => void;
  onStaffReply?: () => void;
}

export function ConversationView({ widget, initial, language, onWrite, onStaffReply }: ConversationViewProps) {
  const api = useChatApi();
  const words = useWording();
  const conversation = useConversation(initial, widget.skill);
  const { transcript, unsent } = conversation;
  const empty = transcript.entries.length + unsent.length === 0;
  const { scroller, follow } = useFollowBottom(!empty);
  const [failed, setFailed] = useState(false);

  const lastReply = transcript.entries.findLast((entry) => entry.type === 'reply' || entry.type === 'correction')?.id;
  const announceReply = useEffectEvent(() => onStaffReply?.());
  useEffect(() => {
    if (lastReply) announceReply();
  }, [lastReply]);

  function attempt(action: Promise<unknown>) {
    setFailed(false);
    action.catch(() => setFailed(true));
  }

  function send(text: string) {
    setFailed(false);
    follow();
    onWrite(text);
    conversation.send(text);
  }

  function askForPerson(message?: Unsent) {
    follow();
    attempt(conversation.askForPerson(language, message));
  }

  const stop = (id: string) => attempt(api.cancelRun({ params: { id } }));
  const working = transcript.entries.filter(isTurn).filter((turn) => isUnfinished(turn) && turn.status !== 'waiting');
  const withStaff = { agent: null, erased: null, waiting: words.waitingForPerson, person: words.withPerson }[
    transcript.state
  ];

  return (
    <>
      <div
        ref={scroller}
        role="log"
        aria-label={words.messages}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll the messages
        tabIndex={0}
        className="relative flex-1 overflow-y-auto overscroll-contain -outline-offset-2"
      >
        <div className="mx-auto flex min-h-full max-w-2xl flex-col gap-4 px-4 py-5">
          {transcript.next_cursor && (
            <Chip className="self-center" onClick={() => attempt(conversation.showEarlier())}>
              {words.earlier}
            </Chip>
          )}
          {transcript.state === 'erased' && <Notice>{words.erased}</Notice>}
          {empty ? (
            <Welcome widget={widget} language={language} onAsk={send} />
          ) : (
            <Messages conversation={conversation} onStop={stop} onAskForPerson={askForPerson} />
          )}
        </div>
      </div>
      <div className="mx-auto w-full max-w-2xl px-3">
        <Composer onSend={send} onStop={working.length > 0 ? () => working.map((turn) => stop(turn.id)) : undefined} />
        <div className="flex min-h-10 items-center justify-between gap-3 px-2 text-[13px] text-muted">
          {withStaff ? (
            <p role="status" className="flex shrink-0 items-center gap-1.5">
              <span className={`size-2 rounded-full ${transcript.state === 'person' ? 'bg-success' : 'bg-warning'}`} />
              {withStaff}
            </p>
          ) : (
            <button
              type="button"
              className="flex h-8 shrink-0 items-center gap-1.5 hover:text-foreground"
              onClick={() => askForPerson()}
            >
              <UserRound className="size-3.5" />
              {words.person}
            </button>
          )}
          <p role="status" className="flex items-center gap-1.5 text-right text-warning text-xs">
            {!conversation.connected && <WifiOff className="size-3.5 shrink-0" />}
            {conversation.connected ? failed && words.failed : words.reconnecting}
          </p>
        </div>
      </div>
    </>
  );
}
