import { introduces, isItem, leadsIn, type Sentence } from './sentences';

/** In UTF-8. Steps are worth a whole passage, since half of them are no use. */
const LENGTH = { least: 110, prose: 380, bullets: 700, list: 810, steps: 1300 };
const SENTENCES_BETWEEN_STEPS = 12;
const REFERS_BACK = /^(?:It|They|This|These|That|Otherwise|However|But|If (?:so|not))\b|^(?:但|否则|该|其|这)/;
const TABLE_RULE = /^[|\s:-]+$/;

const lengthOf = (sentences: Sentence[], from: number, to: number) =>
  (sentences[to]?.end ?? 0) - (sentences[from - 1]?.end ?? 0);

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
  let hasSteps = sentences[start]?.kind === 'step';
  let awaitsSteps = hasSteps || sentences.slice(first, start).some(leadsIn);
  for (let last = start; ; last++) {
    const [current, next] = [sentences[last], sentences[last + 1]];
    if (!current || !next) return last;
    hasSteps ||= current.kind === 'step';
    awaitsSteps ||= hasSteps || leadsIn(current);
    // Authors put a note between a lead-in and its steps, and a picture's caption between two steps.
    const step = awaitsSteps ? nextStep(sentences, last, hasSteps) : undefined;
    if (step && lengthOf(sentences, first, step) <= LENGTH.steps) {
      last = step - 1;
      continue;
    }
    const announced = leadsIn(current) || introduces(current) || (isItem(current) && /[:：]$/.test(current.text));
    const listGoesOn = next.kind !== 'prose' && (next.kind === current.kind || announced || next.kind === 'step');
    if (!announced && !listGoesOn && (next.gap === '\n\n' || (next.gap !== '' && introduces(next)))) return last;
    const isLong = announced || listGoesOn || leadsIn(next) || lengthOf(sentences, first, last) < LENGTH.least;
    const limit = next.kind === 'step' ? LENGTH.steps : isLong ? LENGTH.list : LENGTH.prose;
    if (lengthOf(sentences, first, last + 1) > limit) return last;
  }
}

/** Where the steps begin or go on shortly after `last`, unless another lead-in or another list comes first. */
function nextStep(sentences: Sentence[], last: number, hasSteps: boolean): number | undefined {
  const ahead = sentences.slice(last + 1, last + 1 + SENTENCES_BETWEEN_STEPS);
  const found = ahead.find((one) => one.kind === 'step' || leadsIn(one));
  if (found?.kind !== 'step' || (hasSteps && Number.parseInt(found.text, 10) === 1)) return undefined;
  return last + 1 + ahead.indexOf(found);
}
