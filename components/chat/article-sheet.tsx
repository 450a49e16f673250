import { createElement, useEffect, useMemo, useState } from 'react';
import { inOrder, Markdown, renderMarkdown } from '@/components/ui/markdown';
import type { PublicArticle } from '@/lib/protocol/api/knowledge';
import type { Citation } from '@/lib/protocol/run';
import { useChatApi } from './chat-api';
import { Sheet } from './controls';
import { findQuote, splitAtRanges } from './highlight';
import { useWording } from './wording';

/** The cited article, opened at the quoted passage. When that is gone from it, the quote is shown by itself. */
export function ArticleSheet({ citation, onClose }: { citation: Citation; onClose: () => void }) {
  const api = useChatApi();
  const words = useWording();
  const [article, setArticle] = useState<PublicArticle | null>();
  useEffect(() => {
    api.getArticle({ params: { id: citation.document_id } }).then(setArticle, () => setArticle(null));
  }, [api, citation]);
  const marked = useMemo(() => article && markQuote(article.markdown, citation.excerpt), [article, citation]);
  const changed = article && article.revision !== citation.revision;

  return (
    <Sheet title={citation.title} onClose={onClose}>
      {article === undefined && <p className="text-muted">{words.loading}</p>}
      {article === null && <p className="text-muted text-sm">{words.articleMissing}</p>}
      {changed && <p className="rounded-lg bg-warning-soft px-3 py-2 text-sm">{words.articleChanged}</p>}
      {article !== undefined && (changed || !marked?.found) && (
        <figure className="rounded-lg border p-3">
          <figcaption className="mb-1 font-medium text-muted text-xs">{words.quoted}</figcaption>
          <Markdown renderText={(text) => <mark>{text}</mark>}>{citation.excerpt}</Markdown>
        </figure>
      )}
      {marked && (
        <div className="prose" ref={changed ? undefined : scrollToQuote}>
          {marked.content}
        </div>
      )}
      {article?.url?.startsWith('http') && (
        <a className="link w-fit text-sm" href={article.url} target="_blank" rel="noopener noreferrer">
          {words.original}
        </a>
      )}
    </Sheet>
  );
}

function scrollToQuote(article: HTMLElement | null) {
  article?.querySelector('mark')?.scrollIntoView({ block: 'center' });
}

function runsOf(markdown: string): string {
  const runs: string[] = [];
  renderMarkdown(markdown, (text) => runs.push(text));
  return runs.join('\n');
}

function markQuote(markdown: string, quote: string) {
  const ranges = findQuote(runsOf(markdown), runsOf(quote));
  let offset = 0;
  const content = renderMarkdown(markdown, (run) => {
    const pieces = splitAtRanges(run, offset, ranges);
    offset += run.length + 1;
    return inOrder(pieces.map(({ text, marked }) => (marked ? createElement('mark', null, text) : text)));
  });
  return { content, found: ranges.length > 0 };
}
