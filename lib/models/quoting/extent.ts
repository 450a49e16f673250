import { introduces, isItem, leadsIn, type Sentence } from './sentences';

/** In UTF-8, where a Chinese character counts three. Steps are worth a whole passage, since half of them are no use. */
const LENGTH = { least: 110, prose: 380, bullets: 700, steps: 1300 };
const REFERS_BACK = /^(?:It|They|This|These|That|Otherwise|However|But|If (?:so|not))\b|^(?:但|否则|该|其|这)/;
const TABLE_RULE = /^[|\s:-]+$/;

const lengthOf = (sentences: Sentence[], from: number, to: number) =>
  sentences.slice(from, to + 1).reduce((sum, { gap, text }) => sum + gap.length + Buffer.byteLength(text), 0);

/** The sentences to quote so that the one at `at` makes sense: its paragraph, its list or its table's header. */
export function extentOf(sentences: Sentence[], at: number): Sentence[] {
  const [top, bottom] = runAround(sentences, at);
  const kind = sentences[at]?.kind;
  // One row answers a question about it, and a question about the header wants the rows below.
  if (kind === 'row' && at > top + 1 && TABLE_RULE.test(sentences[top + 1]?.text ?? '')) {
    return [...sentences.slice(top, top + 2), ...sentences.slice(at, at + 1)];
  }
  if (kind === 'bullet' && lengthOf(sentences, top, bottom) > LENGTH.bullets) {
    return sentences.slice(at, at + 1);
  }
  const first = kind === 'prose' ? openingOf(sentences, at) : top - Number(leadsIn(sentences[top - 1]));
  const start = Math.max(first, at);
  let last = endOf(sentences, first, start);
  while (last > start && leadsIn(sentences[last])) last--;
  return sentences.slice(first, last + 1);
}

/** The first and last of the neighbours that are of one kind, such as the items of a list. */
function runAround(sentences: Sentence[], at: number): [number, number] {
  const differs = ({ kind }: Sentence) => kind !== sentences[at]?.kind;
  const after = sentences.findIndex((sentence, index) => index > at && differs(sentence));
  const before = sentences.findLastIndex((sentence, index) => index < at && differs(sentence));
  return [before + 1, (after < 0 ? sentences.length : after) - 1];
}

/** Passes over a title or question, and takes in the sentence before one that is short or leans on it. */
function openingOf(sentences: Sentence[], at: number): number {
  let first = at;
  const skippable = (sentence?: Sentence) => sentence && introduces(sentence) && sentences[first + 1]?.kind === 'prose';
  while (skippable(sentences[first]) && first < at + 2) first++;
  const opening = sentences[first];
  if (opening?.gap !== '') return first - Number(first === at && leadsIn(sentences[first - 1]));
  const leans = REFERS_BACK.test(opening.text) || lengthOf(sentences, first - 1, first) < LENGTH.prose / 2;
  return first - Number(leans);
}

function endOf(sentences: Sentence[], first: number, start: number): number {
  for (let last = start; ; last++) {
    const [current, next] = [sentences[last], sentences[last + 1]];
    if (!current || !next) return last;
    const announced = leadsIn(current) || introduces(current) || (isItem(current) && /[:：]$/.test(current.text));
    // Authors put a note between a lead-in and its steps, and a picture's caption between two steps.
    const awaitsSteps = sentences.slice(first, last + 1).some((one) => leadsIn(one) || one.kind === 'step');
    const step = awaitsSteps ? nextStep(sentences, first, last) : -1;
    if (step > 0 && lengthOf(sentences, first, step) <= LENGTH.steps) {
      last = step - 1;
      continue;
    }
    const listGoesOn = next.kind !== 'prose' && (next.kind === current.kind || announced || next.kind === 'step');
    if (!announced && !listGoesOn && (next.gap === '\n\n' || (next.gap !== '' && introduces(next)))) return last;
    const isLong = announced || listGoesOn || leadsIn(next) || lengthOf(sentences, first, last) < LENGTH.least;
    const limit = next.kind === 'step' ? LENGTH.steps : isLong ? LENGTH.bullets + LENGTH.least : LENGTH.prose;
    if (lengthOf(sentences, first, last + 1) > limit) return last;
  }
}

/** Where the quote's steps go on after `last`, unless another list or another lead-in starts first. */
function nextStep(sentences: Sentence[], first: number, last: number): number {
  const index = sentences.findIndex((one, at) => at > last && (one.kind === 'step' || leadsIn(one)));
  const found = sentences[index];
  const begun = sentences.slice(first, last + 1).some(({ kind }) => kind === 'step');
  return found?.kind === 'step' && !(begun && Number.parseInt(found.text, 10) === 1) ? index : -1;
}
