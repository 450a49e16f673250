import { addDays } from './dates';
import type { Reference } from './facts';
import { type Figure, isMoney, minutesOf } from './figures';

/** What a sum in a sentence may be made from. */
export interface Operands {
  /** Figures from the evidence that the replies have stated. */
  stated: Figure[];
  /** Figures that only the customer gave. They count only together with a stated one. */
  customer: Figure[];
  /** The amounts in each tool result, such as the prices of an order's items. */
  records: number[][];
}

const WORKS_OUT =
  /\b(?:total(?:s|ling|ing)?|in all|altogether|together|combined|sum|plus|minus|difference|left|remain(?:s|ing)?|more|less|short|extra|additional|save|comes? to|makes|leaves?|after|deduct\w*|discount\w*|off|fee|each|both|past|over|beyond)\b|[=+×]|[共合总差剩还再扣省]|加上|减去|折后|超[出过]/i;
const MAX_AMOUNTS = 10;

const cents = (value: number) => Math.round(value * 100);

/**
 * Whether code can redo the figure from others. With many operands almost any number can be reached, so the sums are
 * few: one step on figures that the reply has shown, or the total of some amounts in one tool result.
 */
export function isDerived(figure: Figure, words: string, operands: Operands): boolean {
  const target = cents(figure.value);
  const exact = !Number.isInteger(figure.value);
  const announced = WORKS_OUT.test(words);
  const alike = (other: Figure) => other.unit === figure.unit && !other.idiom;
  const stated = distinct(operands.stated.filter(alike));
  const all = [...operands.stated, ...operands.customer];

  if (announced || exact) {
    const others = distinct(all.filter(alike));
    if (stated.some((a) => others.some((b) => a !== b && (a + b === target || Math.abs(a - b) === target))))
      return true;
    if (isTotal(target, stated.slice(-MAX_AMOUNTS))) return true;
  }
  if (!isMoney(figure.unit)) return false;

  const counts = all.filter(({ unit, value }) => !unit && Number.isInteger(value) && value > 1 && value <= 100);
  if (stated.some((price) => counts.some(({ value }) => price * value === target))) return true;
  const rates = operands.stated.filter(({ unit }) => unit === 'percent').map(({ value }) => value / 100);
  const shares = rates.flatMap((rate) => [rate, 1 - rate, 1 + rate]);
  if (distinct(all.filter(alike)).some((amount) => shares.some((share) => Math.round(amount * share) === target)))
    return true;

  if (!announced && !exact) return false;
  const records = operands.records.map((amounts) => amounts.map(cents));
  if (records.some((amounts) => amounts.length <= MAX_AMOUNTS && isTotal(target, amounts))) return true;
  const amounts = records.flat();
  return stated.some((a) => amounts.some((b) => Math.abs(a - b) === target));
}

/** Whether a date lies a stated number of days after a known one: "delivered on 1 March, so you have until 31 March". */
export function isDerivedDate(date: Reference, known: Reference[], spans: Figure[]): boolean {
  const days = spans.map((span) => (minutesOf(span) ?? 0) / 1440).filter((count) => count >= 1);
  return known
    .filter(({ kind }) => kind === 'date')
    .flatMap(({ readings }) => readings)
    .flatMap((start) => days.map((count) => addDays(start, count)))
    .some((end) =>
      date.readings.some((reading) => end === reading || (reading.startsWith('-') && end?.endsWith(reading))),
    );
}

function distinct(figures: Figure[]): number[] {
  return [...new Set(figures.map(({ value }) => cents(value)))];
}

function isTotal(target: number, amounts: number[]): boolean {
  let totals = [0];
  for (const amount of amounts)
    totals = [...totals, ...totals.map((total) => total + amount).filter((total) => total <= target)];
  return target > 0 && totals.includes(target);
}
