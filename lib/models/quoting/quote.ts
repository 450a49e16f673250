import type { Situation } from '@/lib/agent/model';
import { isPhrase, kindOfTerm, termsOf } from '@/lib/platform/terms';
import type { NumberedPassage } from '@/lib/protocol/run';
import { introduces, type Sentence, sentencesOf } from './sentences';

export interface Quote {
  passage: NumberedPassage;
  /** Markdown: neighbouring sentences, as the article has them. */
  text: string;
  /** The question's terms that it, or the headings above it, hold. */
  covers: Set<string>;
  score: number;
}

const WORTH = { word: 1, light: 0.4, phrase: 0.5, lightPhrase: 0.3, character: 0.2, characters: 0.5 };
const EARLIER_QUESTION_WEIGHT = 0.25;
/** What counts for and against a quote, beside the share of the question that it holds. */
const WEIGHT = {
  article: 4,
  passage: 1,
  figure: 0.15,
  alreadySaid: 0.15,
  sideTopic: 0.3,
  overview: 0.4,
  onlyHeadings: 0.5,
};
/** In characters, where a Chinese one counts three. */
const LENGTH = { least: 110, prose: 380, list: 900 };

const ASKS_FOR_FIGURE =
  /\bhow (?:long|many|much|often|soon|old)\b|\b(?:when|what time|cost|price|fee)\b|多[久少长]|几[天个年点次]|什么时候|哪一?年/i;

/** A quote for each place in the passages where an answer could start, best first. */
export function findQuotes({ message, history, passages }: Situation): Quote[] {
  const read = passages.map((passage) => {
    const sentences = sentencesOf(passage.text);
    const above = new Set(termsOf(`${passage.title}\n${passage.heading}`));
    return { passage, sentences, above, terms: sentences.map(({ text }) => new Set(termsOf(text))) };
  });

  const asked = new Set(termsOf(message.slice(0, 2000)));
  const earlier = termsOf(history.findLast(({ role }) => role === 'user')?.text.slice(0, 500) ?? '');
  const everySentence = read.flatMap(({ terms }) => terms);
  const weights = [...new Set([...asked, ...earlier])].map((term) => {
    const holders = everySentence.filter((terms) => terms.has(term)).length;
    const rarity = Math.log(1 + (everySentence.length + 10) / (holders + 2));
    return { term, weight: WORTH[kindOfTerm(term)] * rarity * (asked.has(term) ? 1 : EARLIER_QUESTION_WEIGHT) };
  });
  const total = weights.reduce((sum, { weight }) => sum + weight, 0) || 1;
  const standings = new Map(passages.map((passage) => [passage, standingOf(passage, passages, asked)]));
  const wantsFigure = ASKS_FOR_FIGURE.test(message);
  const said = history.findLast(({ role }) => role === 'assistant')?.text ?? '';

  return read
    .flatMap(({ passage, sentences, above, terms }) =>
      sentences.map((sentence, start) => {
        const chosen = extend(sentences, start);
        const rest = terms.slice(start + 1, sentences.indexOf(chosen.at(-1) ?? sentence) + 1);
        // A word in the opening sentence counts most; one in a heading holds for every sentence below it.
        const presence = (term: string) =>
          Math.max(
            terms[start]?.has(term) ? 1 : 0,
            above.has(term) ? 0.8 : 0,
            rest.some((later) => later.has(term)) ? 0.6 : 0,
          );
        const text = render(chosen);
        const opening = chosen[0]?.text.trim() ?? '';
        const score =
          weights.reduce((sum, { term, weight }) => sum + weight * presence(term), 0) / total +
          (standings.get(passage) ?? 0) +
          (wantsFigure && /\d/.test(text) ? WEIGHT.figure : 0) -
          (said.includes(opening) ? WEIGHT.alreadySaid : 0) -
          (chosen.every(introduces) ? WEIGHT.onlyHeadings : 0);
        return { passage, text, score, covers: new Set([...asked].filter(presence)) };
      }),
    )
    .sort((a, b) => b.score - a.score);
}

/** Search is better at choosing the article, and the question's words at choosing the place in it. */
function standingOf(passage: NumberedPassage, passages: NumberedPassage[], asked: Set<string>): number {
  const best = (among: NumberedPassage[]) => Math.max(...among.map(({ score }) => score)) || 1;
  const article = best(passages.filter(({ document_id }) => document_id === passage.document_id));
  // "How long is the warranty?" is answered at the top of its article, not under "Making a warranty claim".
  const heading = termsOf(passage.heading).filter((term) => !isPhrase(term));
  const unasked = heading.filter((term) => !asked.has(term)).length / (heading.length || 1);
  const title = new Set(termsOf(passage.title));
  const topical = [...asked].filter((term) => ['word', 'characters'].includes(kindOfTerm(term)));
  const asksForOverview = !passage.heading && topical.every((term) => title.has(term));
  return (
    (asksForOverview ? WEIGHT.overview : 0) +
    (WEIGHT.article * article) / best(passages) +
    (WEIGHT.passage * passage.score) / article -
    WEIGHT.sideTopic * unasked
  );
}

/** The sentences to quote so that the one at `start` makes sense: its paragraph, its list or its table's header. */
function extend(sentences: Sentence[], start: number): Sentence[] {
  const kindAt = (index: number) => sentences[index]?.kind;
  const lengthBetween = (from: number, to: number) => (sentences[to]?.end ?? 0) - (sentences[from - 1]?.end ?? 0);

  if (kindAt(start) === 'row') {
    const top = sentences.findLastIndex(({ kind }, index) => index < start && kind !== 'row') + 1;
    const hasHeader = /^[|\s:-]+$/.test(sentences[top + 1]?.text ?? '');
    // One row answers a question about it, and a question about the header wants the rows below.
    if (hasHeader && start > top + 1) return [...sentences.slice(top, top + 2), ...sentences.slice(start, start + 1)];
  }

  let first = start;
  const skippable = (sentence?: Sentence) => sentence && introduces(sentence) && kindAt(first + 1) === 'prose';
  while (skippable(sentences[first]) && first < start + 2) first++;
  while (kindAt(first) === 'item' && leadsInto(sentences[first - 1]) && lengthBetween(first - 1, start) < LENGTH.list) {
    first--;
  }
  const opening = sentences[first];
  const refersBack = /^(?:It|They|This|These|That|Otherwise|However|But|If (?:so|not))\b|^(?:但|否则|该|其|这)/;
  if (opening?.gap === '' && (refersBack.test(opening.text) || lengthBetween(first - 1, first) < LENGTH.prose / 2))
    first--;

  let last = Math.max(first, start);
  for (let next = sentences[last + 1]; next; next = sentences[last + 1]) {
    const current = sentences[last];
    const announced = current !== undefined && (/[:：]\s*$/.test(current.text) || introduces(current));
    const listGoesOn = next.kind !== 'prose' && (next.kind === current?.kind || announced);
    if (next.gap === '\n\n' && !announced && !listGoesOn) break;
    if (next.gap !== '' && introduces(next) && !announced) break;
    const tooShort = lengthBetween(first, last) < LENGTH.least;
    if (lengthBetween(first, last + 1) > (announced || listGoesOn || tooShort ? LENGTH.list : LENGTH.prose)) break;
    last++;
  }
  return sentences.slice(first, last + 1);
}

const leadsInto = (sentence?: Sentence) => sentence?.kind === 'item' || /[:：]\s*$/.test(sentence?.text ?? '');

const render = (sentences: Sentence[]) =>
  sentences
    .map(({ gap, text }) => gap + text)
    .join('')
    .trim();

/** A quote from another passage, for a part of the question that the first says nothing about. */
export function secondQuote(first: Quote, quotes: Quote[]): Quote | undefined {
  const news = (quote: Quote) =>
    [...quote.covers]
      .filter((term) => !first.covers.has(term))
      .reduce((sum, term) => sum + (isPhrase(term) ? 0 : WORTH[kindOfTerm(term)]), 0);
  return quotes.find(
    (quote) => quote.passage !== first.passage && quote.passage.score >= 0.7 * first.passage.score && news(quote) >= 2,
  );
}
