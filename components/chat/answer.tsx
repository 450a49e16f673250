import { FileText } from 'lucide-react';
import { useState } from 'react';
import { inOrder, Markdown } from '@/components/ui/markdown';
import type { Citation } from '@/lib/protocol/run';
import { ArticleSheet } from './article-sheet';
import { Chip } from './controls';
import { useWording } from './wording';

const MARKER = /( ?\[\d{1,4}\])/;
const passageIn = (piece: string) => Number(/^ ?\[(\d+)\]$/.exec(piece)?.[1]);

const marker =
  'mx-0.5 inline-grid h-4.5 min-w-4.5 place-items-center rounded-full bg-foreground/10 px-1 align-[0.12em] font-medium text-[11px] leading-none';

/** A reply whose `[n]` markers open the cited passage. While it is still streaming it has no `citations` yet. */
export function Answer({ text, citations }: { text: string; citations?: Citation[] }) {
  const words = useWording();
  const [opened, setOpened] = useState<Citation>();

  // Passages are numbered across the conversation. A reader gets each reply's sources from 1, in order of mention.
  const mentioned = text.split(MARKER).map(passageIn).filter(Boolean);
  const cited = citations?.map(({ n }) => n) ?? mentioned;
  const order = [...new Set([...mentioned, ...cited])].filter((n) => cited.includes(n));
  const sources = order.flatMap((n) => citations?.find((citation) => citation.n === n) ?? []);

  function renderMarker(piece: string) {
    const index = order.indexOf(passageIn(piece));
    if (index < 0) return piece;
    const n = index + 1;
    const citation = sources[index];
    if (!citation) return <span className={marker}>{n}</span>;
    return (
      <button
        type="button"
        aria-label={`${words.source} ${n}: ${citation.title}`}
        title={citation.title}
        className={`${marker} hover:bg-foreground/20`}
        onClick={() => setOpened(citation)}
      >
        {n}
      </button>
    );
  }

  return (
    <>
      <Markdown renderText={(run) => inOrder(run.split(MARKER).map(renderMarker))}>{text}</Markdown>
      {sources.length > 0 && (
        <ul aria-label={words.sources} className="flex flex-wrap gap-1.5 py-0.5">
          {sources.map((citation, index) => (
            <li key={citation.n} className="min-w-0 max-w-full">
              <Chip onClick={() => setOpened(citation)}>
                <FileText className="text-muted" />
                <span className="truncate">{citation.title}</span>
                <span className="shrink-0 text-muted text-xs">{index + 1}</span>
              </Chip>
            </li>
          ))}
        </ul>
      )}
      {opened && <ArticleSheet citation={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
