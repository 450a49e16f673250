import type { Situation } from '@/lib/agent/model';
import { createVerifier } from '@/lib/agent/validators/verifier';
import { findQuotes, type Quote, secondQuote } from './quote';
import type { Wording } from './wording';

/** A gate score below this makes the quote the closest passage, not the answer. */
const CONFIDENT_SCORE = 0.6;
const QUOTES_TRIED = 4;
const MAX_TITLE_LENGTH = 80;

/** The best quote that the validators accept, with its source. Undefined when there is none. */
export function answerFromPassages(situation: Situation, words: Wording): string | undefined {
  const quotes = findQuotes(situation);
  const weak = (situation.gate?.score ?? 1) < CONFIDENT_SCORE;

  for (const quote of quotes.slice(0, QUOTES_TRIED)) {
    const second = weak ? undefined : secondQuote(quote, quotes);
    // A title can read like a claim of ours, such as "Your order has been cancelled".
    for (const titleOf of [plainTitle, () => undefined]) {
      const parts = weak
        ? [words.closest(titleOf(quote)), block(quote), words.offerPerson]
        : [words.from(titleOf(quote)), block(quote)];
      if (second) {
        const sameArticle = second.passage.document_id === quote.passage.document_id;
        parts.push(words.alsoFrom(sameArticle ? undefined : titleOf(second)), block(second));
      }
      const text = parts.join('\n\n');
      if (passes(text, situation)) return text;
    }
  }
  return undefined;
}

function plainTitle({ passage: { title, document_id } }: Quote): string | undefined {
  const plain = title.replace(/[[\]【】*`<>]|[:：]$/g, '').trim();
  return plain.length <= MAX_TITLE_LENGTH && title !== document_id ? plain : undefined;
}

function block({ text, passage }: Quote): string {
  // After a table's last row, the citation would be read as one more cell.
  const cited = `${text}${text.endsWith('|') ? '\n\n' : ' '}[${passage.n}]`;
  return cited.replace(/^/gm, '> ');
}

function passes(text: string, situation: Situation): boolean {
  const verifier = createVerifier(situation);
  verifier.push(text);
  return verifier.finish().violations.length === 0;
}
