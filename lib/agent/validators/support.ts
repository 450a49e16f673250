import { isDerived, isDerivedDate } from './arithmetic';
import { isRepeatedAsTheirs } from './attribution';
import type { Evidence } from './evidence';
import type { Facts, Reference } from './facts';
import type { Figure } from './figures';
import type { Source } from './source';

export interface Support {
  /** The first fact of the sentence that nothing supports. */
  fault?: { code: string; message: string };
  /** Whether any fact comes from a passage alone, so that the reply needs a citation. */
  fromKnowledge: boolean;
}

/** Traces the figures, dates, links and ids of one reply to the evidence, a sentence at a time. */
export function createTracer(evidence: Evidence) {
  const own = [...evidence.records.map(({ output }) => output), ...evidence.instructions];
  const stated: Figure[] = [];

  const origin = (has: (source: Source) => boolean, cited: boolean) => {
    if (!cited && own.some(has)) return 'own';
    if (evidence.passages.some(has)) return 'knowledge';
    return own.some(has) ? 'own' : undefined;
  };
  const isKnown = (figure: Figure) => origin((source) => source.hasFigure(figure), true) !== undefined;

  function canRedo(figure: Figure, words: string): boolean {
    const earlier = evidence.lastReplies.facts.figures;
    return isDerived(figure, words, {
      stated: [...earlier.filter(isKnown), ...stated],
      customer: evidence.customer.facts.figures,
      records: evidence.records.map(({ output }) => amountsIn(output)),
    });
  }

  function canRedoDate(date: Reference, figures: Figure[]): boolean {
    const known = [...own, evidence.customer].flatMap(({ facts }) => facts.references);
    return date.kind === 'date' && isDerivedDate(date, known, [...stated, ...figures.filter(isKnown)]);
  }

  /** `cited` spares the search of tool results when the reply already has its citation. */
  return function trace(words: string, { references, figures }: Facts, cited: boolean): Support {
    let fromKnowledge = false;
    const isFound = (has: (source: Source) => boolean) => {
      const from = origin(has, cited);
      fromKnowledge ||= from === 'knowledge';
      return from !== undefined;
    };

    const open: Figure[] = [];
    const found: Figure[] = [];
    for (const figure of figures) {
      if (figure.idiom || isCount(figure, words, evidence)) continue;
      (isFound((source) => source.hasFigure(figure)) ? found : open).push(figure);
    }
    stated.push(...found);

    for (const reference of references) {
      const { kind, text } = reference;
      if (isFound((source) => source.hasReference(reference)) || canRedoDate(reference, figures)) continue;
      const theirs = evidence.customer.hasReference(reference);
      if (theirs && isRepeatedAsTheirs(text, words, kind === 'id' || kind === 'email', false)) continue;
      return { fromKnowledge, fault: faultOf(kind === 'time' ? 'date' : kind, text, theirs) };
    }
    for (const figure of open) {
      const theirs = evidence.customer.hasFigure(figure);
      const compared = found.some(({ unit }) => unit === figure.unit);
      if (theirs && isRepeatedAsTheirs(figure.text, words, !figure.unit, compared)) continue;
      if (!canRedo(figure, words)) return { fromKnowledge, fault: faultOf('figure', figure.text, theirs) };
      stated.push(figure);
    }
    return { fromKnowledge };
  };
}

/** "Two of your orders are pending" counts some entries of a list in a tool result. */
function isCount({ unit, value, text }: Figure, words: string, { records }: Evidence): boolean {
  if (
    unit ||
    records.length === 0 ||
    !Number.isInteger(value) ||
    !new RegExp(`\\b${text}\\b|${text}\\p{Script=Han}`, 'u').test(words)
  )
    return false;
  const lengths = records.flatMap(({ result }) => listLengthsIn(result));
  return lengths.some((length) => length === value || (length > value && value <= 10));
}

/** An object whose fields are all records is a list too, kept by id. */
function listLengthsIn(value: unknown): number[] {
  if (typeof value !== 'object' || value === null) return [];
  const entries = Object.values(value);
  const isList = Array.isArray(value) || entries.every((entry) => typeof entry === 'object');
  return [...(isList ? [entries.length] : []), ...entries.flatMap(listLengthsIn)];
}

function amountsIn({ text }: Source): number[] {
  const fields = text.matchAll(
    /(?:price|amount|total|cost|fee|balance|difference|tax|价|金额)\S*: \D{0,4}?(\d+(?:\.\d+)?)/gi,
  );
  return [...fields].map(([, amount]) => Number(amount));
}

function faultOf(kind: string, text: string, theirs: boolean) {
  if (theirs) {
    const message = `Only the customer said "${text}". Repeat it as what they said, or leave it out; do not confirm it.`;
    return { code: 'customer_figure', message };
  }
  const working = kind === 'figure' ? ' If you worked it out, first state the figures that it is made from.' : '';
  const message = `The ${kind} "${text}" is not in the passages, the instructions or the tool results.${working}`;
  return { code: `unsupported_${kind}`, message };
}
