import { type Change, diffLines, diffWordsWithSpace } from 'diff';
import { createElement, useMemo } from 'react';

const CONTEXT = 160;
const PATIENCE_MS = 200;

/** What changed between two texts, word by word, with long unchanged stretches cut short. */
export function WordChanges({ before, after }: { before: string; after: string }) {
  const parts = useMemo(() => compare(before, after), [before, after]);
  const className = 'whitespace-pre-wrap rounded-lg bg-subtle/60 px-3 py-2.5';
  return createElement('p', { className }, ...parts.map(draw));
}

function compare(before: string, after: string): Pick<Change, 'value' | 'added' | 'removed'>[] {
  const options = { timeout: PATIENCE_MS };
  const whole = [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return diffWordsWithSpace(before, after, options) ?? diffLines(before, after, options) ?? whole;
}

function draw({ value, added, removed }: ReturnType<typeof compare>[number]) {
  if (added) return <ins className="rounded-sm bg-success-soft text-success">{value}</ins>;
  if (removed) return <del className="rounded-sm bg-danger-soft text-danger">{value}</del>;
  return value.length > 3 * CONTEXT ? `${value.slice(0, CONTEXT)} … ${value.slice(-CONTEXT)}` : value;
}
