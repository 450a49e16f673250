import { FileText } from 'lucide-react';
import { useState } from 'react';
import { inOrder, Markdown } from '@/components/ui/markdown';
import type { Citation } from '@/lib/protocol/run';
import { ArticleSheet } from './article-sheet';
import { Chip } from './controls';
import { useWording } from './wording';

const marker =
  'mx-0.5 inline-grid h-4.5 min-w-4.5 place-items-center rounded-full bg-foreground/10 px-1 align-[0.12em] font-medium text-[11px] leading-none';

/** A reply whose `[n]` markers open the cited passage. While it is still streaming it has no `citations` yet. */
export function Answer({ text, citations }: { text: string; citations?: Citation[] }) {
  const words = useWording();
  const [opened, setOpened] = useState<Citation>();

  function renderMarker(piece: string) {
    const n = Number(/^\s?\[(\d{1,4})\]$/.exec(piece)?.[1]);
    if (!citations && n) return <span className={marker}>{n}</span>;
    const citation = citations?.find((candidate) => candidate.n === n);
    if (!citation) return piece;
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
      <Markdown renderText={(run) => inOrder(run.split(/(\s?\[\d{1,4}\])/).map(renderMarker))}>{text}</Markdown>
      {citations && citations.length > 0 && (
        <ul aria-label={words.sources} className="flex flex-wrap gap-1.5 py-0.5">
          {citations.map((citation) => (
            <li key={citation.n} className="min-w-0 max-w-full">
              <Chip onClick={() => setOpened(citation)}>
                <FileText className="text-muted" />
                <span className="truncate">{citation.title}</span>
                <span className="text-muted text-xs">{citation.n}</span>
              </Chip>
            </li>
          ))}
        </ul>
      )}
      {opened && <ArticleSheet citation={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
