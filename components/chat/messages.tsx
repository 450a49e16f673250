import { UserRound } from 'lucide-react';
import { useEffect, useEffectEvent } from 'react';
import { Markdown } from '@/components/ui/markdown';
import type { MessageEntry } from '@/lib/protocol/api/desk-chat';
import { CustomerBubble, Notice, ReplyBubble } from './bubbles';
import { Chip } from './controls';
import { EmailForm } from './email-form';
import { isTurn, isUnfinished } from './entries';
import { Turn } from './turn';
import { UnsentMessage } from './unsent-message';
import type { Conversation, Unsent } from './use-conversation';
import { useWording } from './wording';

/** Each followed turn holds one of the browser's six connections. Any further turns are polled. */
const MOST_FOLLOWED = 3;
const POLL_MS = 3000;

interface MessagesProps {
  conversation: Conversation;
  onStop: (runId: string) => void;
  onAskForPerson: (message?: Unsent) => void;
}

export function Messages({ conversation, onStop, onAskForPerson }: MessagesProps) {
  const words = useWording();
  const { transcript, unsent } = conversation;
  const unfinished = transcript.entries.filter(isTurn).filter(isUnfinished);
  const followed = unfinished
    .toSorted((a, b) => Number(a.status === 'waiting') - Number(b.status === 'waiting'))
    .slice(0, MOST_FOLLOWED);

  const polling = unfinished.length > MOST_FOLLOWED;
  const refresh = useEffectEvent(conversation.refresh);
  useEffect(() => {
    if (!polling) return;
    const timer = setInterval(() => refresh(), POLL_MS);
    return () => clearInterval(timer);
  }, [polling]);

  const last = unsent.length === 0 ? transcript.entries.at(-1) : undefined;
  const unhelped =
    last &&
    isTurn(last) &&
    (last.outcome?.kind === 'refused' || last.status === 'failed' || last.feedback?.resolved === false);
  const awaitsPerson =
    transcript.state === 'waiting' || (transcript.state === 'person' && !transcript.availability.open);

  return (
    <>
      {transcript.entries.map((entry) =>
        isTurn(entry) ? (
          <Turn
            key={entry.id}
            turn={entry}
            conversation={conversation}
            followed={followed.includes(entry)}
            latest={entry === last}
            onStop={() => onStop(entry.id)}
          />
        ) : (
          <Message key={entry.id} entry={entry} />
        ),
      )}
      {unsent.map((message) => (
        <UnsentMessage
          key={message.key}
          message={message}
          onRetry={() => conversation.retry(message)}
          onAskForPerson={() => onAskForPerson(message)}
        />
      ))}
      {unhelped && transcript.state === 'agent' && (
        <Chip className="-mt-2 self-start" onClick={() => onAskForPerson()}>
          <UserRound />
          {words.person}
        </Chip>
      )}
      {awaitsPerson && <EmailForm transcript={transcript} onSaved={conversation.refresh} />}
    </>
  );
}

function Message({ entry }: { entry: MessageEntry }) {
  const words = useWording();
  if (entry.type === 'request') return <CustomerBubble text={entry.text} />;
  if (entry.type === 'notice') return <Notice>{entry.text}</Notice>;
  const from = [entry.type === 'correction' && words.correction, entry.author, words.staff];
  return (
    <ReplyBubble from={from.filter(Boolean).join(' · ')}>
      <Markdown>{entry.text}</Markdown>
    </ReplyBubble>
  );
}
