import { widen } from './dates';
import { type Facts, factsIn, type Reference } from './facts';
import { type Figure, sameFigure } from './figures';
import { normalise } from './sentences';

const COMMON_WORDS = new Set(
  'the and for you your are was were has have had will with that this from can not our any all its been but into'.split(
    ' ',
  ),
);

/** Content words, cut to a stem that most inflections share, and Chinese as overlapping pairs of characters. */
export function termsIn(text: string): string[] {
  const words = text.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const pairs = [...text.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map((match) => match[1] ?? '');
  return [...words.filter((word) => !COMMON_WORDS.has(word)).map((word) => word.slice(0, 5)), ...pairs];
}

/** A text that a reply may draw on. Nothing is read from it until a sentence asks, and then only once. */
export class Source {
  #read: () => string;
  #text?: string;
  #facts?: Facts;
  #readings?: Set<string>;
  #terms?: Set<string>;

  constructor(read: () => string) {
    this.#read = read;
  }

  get text(): string {
    this.#text ??= normalise(this.#read());
    return this.#text;
  }

  get facts(): Facts {
    this.#facts ??= factsIn(this.text);
    return this.#facts;
  }

  hasTerm(term: string): boolean {
    this.#terms ??= new Set(termsIn(this.text));
    return this.#terms.has(term);
  }

  hasFigure(figure: Figure): boolean {
    if (this.facts.figures.some((known) => sameFigure(figure, known))) return true;
    return (!figure.unit || figure.value > 1900) && this.#has(`part ${figure.value}`);
  }

  hasReference({ kind, readings }: Reference): boolean {
    return readings.some((reading) => this.#has(`${kind} ${reading}`));
  }

  #has(reading: string): boolean {
    this.#readings ??= new Set(readingsOf(this.facts));
    return this.#readings.has(reading);
  }
}

/** Each reference, and the parts of it that a reply may fairly give alone, such as a link's host or a date's year. */
function* readingsOf({ references, figures }: Facts): Generator<string> {
  for (const { value, unit, text } of figures) {
    if (!unit && /^\d/.test(text)) yield `id ${value}`;
  }
  for (const { kind, readings } of references) {
    for (const reading of readings) {
      yield `${kind} ${reading}`;
      if (kind === 'link') yield* [`link ${reading.split('/')[0]}`, `link ${reading.split(/[?#]/)[0]}`];
      if (kind === 'email') yield `link ${reading.split('@')[1]}`;
      if (kind === 'time' && /^[1-9]\d?:0$/.test(reading)) yield `part ${Number.parseInt(reading, 10) % 12 || 12}`;
      if (kind === 'date') yield* [...widen(reading).map((date) => `date ${date}`), `part ${reading.split('-')[0]}`];
      if (kind !== 'id') continue;
      for (const digits of reading.match(/\d{3,}/g) ?? []) {
        yield* [`id ${digits}`, `part ${Number(digits)}`, `part ${Number(digits.slice(-4))}`];
      }
    }
  }
}
