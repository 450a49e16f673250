'use client';

import Link from 'next/link';
import { useApi } from '@/components/api/hooks';
import { cn } from '@/components/ui/cn';
import { Markdown } from '@/components/ui/markdown';
import { Loaded } from '@/components/ui/states';
import { type Entry, getTranscript } from '@/lib/protocol/api/desk-chat';

const LATEST_ENTRIES = 10;

function linesOf(entry: Entry) {
  if (entry.type !== 'turn') {
    const from = entry.type === 'request' ? 'Customer' : (entry.author ?? 'Vouch');
    return [{ key: entry.id, from, text: entry.text }];
  }
  return [
    { key: entry.id, from: 'Customer', text: [entry.message, ...entry.additions].join('\n') },
    { key: `${entry.id} reply`, from: 'Agent', text: entry.outcome?.text ?? '' },
  ].filter((line) => line.text);
}

/** The end of a conversation, enough to decide on. */
export function ConversationExcerpt({ id }: { id: string }) {
  const transcript = useApi(
    getTranscript,
    { params: { id }, query: { limit: LATEST_ENTRIES } },
    { live: ['conversations', 'approvals'] },
  );
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-baseline justify-between gap-3 text-xs">
        <p className="font-medium text-muted">Conversation</p>
        <Link href={`/console/inbox?id=${id}`} className="link">
          Open in the inbox
        </Link>
      </div>
      <Loaded query={transcript}>
        {({ entries }) => (
          // A reversed column starts scrolled to its end.
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          <div tabIndex={0} className="flex max-h-64 flex-col-reverse overflow-y-auto">
            <div className="flex flex-col gap-2">
              {entries.flatMap(linesOf).map(({ key, from, text }) => (
                <div
                  key={key}
                  className={cn(
                    'wrap-anywhere w-fit rounded-lg px-3 py-1.5',
                    from === 'Customer' ? 'bg-accent-soft' : 'bg-subtle',
                  )}
                >
                  <p className="text-muted text-xs">{from}</p>
                  {from === 'Customer' ? <p className="whitespace-pre-wrap">{text}</p> : <Markdown>{text}</Markdown>}
                </div>
              ))}
            </div>
          </div>
        )}
      </Loaded>
    </div>
  );
}
