import type { Situation } from '@/lib/agent/model';
import { createVerifier } from '@/lib/agent/validators/verifier';
import { findQuotes, type Quote, secondQuote } from './quote';
import type { Wording } from './wording';

/** A gate score below this makes the quote the closest passage, not the answer. */
const CONFIDENT_SCORE = 0.6;
const QUOTES_TRIED = 4;
const MAX_NAME_LENGTH = 100;

/** The best quote that the validators accept, with its source. Undefined when there is none. */
export function answerFromPassages(situation: Situation, words: Wording): string | undefined {
  const quotes = findQuotes(situation);
  const weak = (situation.gate?.score ?? 1) < CONFIDENT_SCORE;

  for (const quote of quotes.slice(0, QUOTES_TRIED)) {
    const second = weak ? undefined : secondQuote(quote, quotes);
    // A title can read like a claim of ours, such as "Your order has been cancelled".
    for (const nameOf of [placeOf, titleOf, () => '']) {
      const parts = weak
        ? [words.closest(nameOf(quote)), block(quote), words.offerPerson]
        : [words.from(nameOf(quote)), block(quote)];
      if (quote.mayGoOn && !weak) parts.push(words.furtherSteps);
      if (second) parts.push(words.alsoFrom(nameOf(second) === nameOf(quote) ? '' : nameOf(second)), block(second));
      const text = parts.join('\n\n');
      if (passes(text, situation)) return text;
    }
  }
  return undefined;
}

const plain = (name = '') =>
  name.length <= MAX_NAME_LENGTH ? name.replace(/[[\]【】*`<>]|^Q[:：]|[:：]$/g, '').trim() : '';

const titleOf = ({ passage: { title, document_id } }: Quote) => (title === document_id ? '' : plain(title));

/** The heading says which question a bare "Yes" answers, and which device the steps are for. */
const placeOf = (quote: Quote) => [...new Set([titleOf(quote), plain(quote.section)])].filter(Boolean).join(' › ');

function block({ text, passage }: Quote): string {
  // After a table's last row or a closing fence, the citation would be read as part of it.
  const cited = `${text}${/(?:\||```|~~~)$/.test(text) ? '\n\n' : ' '}[${passage.n}]`;
  return cited.replace(/^/gm, '> ');
}

function passes(text: string, situation: Situation): boolean {
  const verifier = createVerifier(situation);
  verifier.push(text);
  return verifier.finish().violations.length === 0;
}
