'use client';

import { Lock, ThumbsDown, ThumbsUp } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { Markdown } from '@/components/ui/markdown';
import { RelativeTime } from '@/components/ui/relative-time';
import type { Entry, MessageEntry } from '@/lib/protocol/api/desk-chat';

const looks = {
  customer: 'bg-subtle',
  agent: 'border',
  staff: 'bg-accent-soft',
  note: 'bg-warning-soft',
};

interface BubbleProps {
  from: keyof typeof looks;
  caption: ReactNode;
  at?: string;
  children: ReactNode;
}

function Bubble({ from, caption, at, children }: BubbleProps) {
  return (
    <div className={cn('grid max-w-[88%] gap-1', from === 'customer' ? 'self-start' : 'justify-items-end self-end')}>
      <div className={cn('w-fit min-w-0 max-w-full rounded-xl px-3 py-2', looks[from])}>
        {typeof children === 'string' ? <p className="whitespace-pre-wrap">{children}</p> : children}
      </div>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 px-1 text-muted text-xs">
        {caption}
        {at && <RelativeTime time={at} />}
      </div>
    </div>
  );
}

type Turn = Extract<Entry, { type: 'turn' }>;

function AgentReply({ turn }: { turn: Turn }) {
  const { outcome, feedback, status } = turn;
  if (outcome && !outcome.text) return null;
  const unfinished = { waiting: 'Waiting for approval', cancelled: 'Stopped', failed: 'Failed' }[status as string];
  const caption = (
    <>
      {feedback?.helpful === true && (
        <Badge tone="success">
          <ThumbsUp /> Helpful
        </Badge>
      )}
      {feedback?.helpful === false && (
        <Badge tone="danger">
          <ThumbsDown /> Not helpful
        </Badge>
      )}
      {feedback?.resolved && <Badge tone="success">Solved it</Badge>}
      {feedback?.comment && <q>{feedback.comment}</q>}
      <span>Agent</span>
      <Link href={`/console/runs/${turn.id}`} prefetch={false} className="link">
        Open the run
      </Link>
    </>
  );
  return (
    <Bubble from="agent" caption={caption}>
      {outcome ? <Markdown>{outcome.text}</Markdown> : <p className="text-muted">{unfinished ?? 'Working…'}</p>}
      {outcome?.citations.map(({ n, title }) => (
        <p key={n} className="mt-1 text-muted text-xs">
          [{n}] {title}
        </p>
      ))}
    </Bubble>
  );
}

function Message({ message: { type, author, at, text } }: { message: MessageEntry }) {
  if (type === 'notice') return <p className="max-w-md self-center text-center text-muted text-xs">{text}</p>;
  const captions = {
    request: 'Customer',
    reply: author ?? 'Staff',
    correction: `Correction from ${author ?? 'staff'}`,
    note: (
      <span className="flex items-center gap-1">
        <Lock className="size-3 shrink-0" /> Private note by {author}
      </span>
    ),
  };
  const from = ({ request: 'customer', reply: 'staff', correction: 'staff', note: 'note' } as const)[type];
  return (
    <Bubble from={from} caption={captions[type]} at={at}>
      {from === 'staff' ? <Markdown>{text}</Markdown> : text}
    </Bubble>
  );
}

export function EntryView({ entry }: { entry: Entry }) {
  if (entry.type !== 'turn') return <Message message={entry} />;
  return (
    <>
      <Bubble from="customer" caption="Customer" at={entry.at}>
        {[entry.message, ...entry.additions].join('\n\n')}
      </Bubble>
      <AgentReply turn={entry} />
    </>
  );
}
