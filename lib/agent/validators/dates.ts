import { numeralValue } from './numerals';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH = String.raw`(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?`;
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`(?:,? (\d{4})\b)?`;
const HAN = String.raw`(\d{1,2}|[一二两三四五六七八九十]{1,3})`;

type Parts = (string | undefined)[];

/** One way to write a date or a time. `read` gives each thing it can mean, as `year-month-day` or `hour:minute`. */
export interface Notation {
  pattern: RegExp;
  read(parts: Parts): string[];
}

export const DATES: Notation[] = [
  { pattern: /(?<!\d)(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T|(?!\d))/g, read: ([y, m, d]) => [date(y, m, d)] },
  { pattern: /\b(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b/g, read: ([a, b, y]) => [date(y, a, b), date(y, b, a)] },
  { pattern: new RegExp(String.raw`\b(${MONTH}) ${DAY}${YEAR}`, 'g'), read: ([m, d, y]) => [date(y, m, d)] },
  { pattern: new RegExp(String.raw`\b${DAY} (?:of )?(${MONTH})${YEAR}`, 'g'), read: ([d, m, y]) => [date(y, m, d)] },
  { pattern: new RegExp(String.raw`\b(${MONTH}) (\d{4})\b`, 'g'), read: ([m, y]) => [date(y, m)] },
  {
    pattern: new RegExp(String.raw`(?:(\d{4}|[〇零一二三四五六七八九]{4}) ?年 ?)?${HAN} ?月(?: ?${HAN} ?[日号])?`, 'g'),
    read: ([y, m, d]) => [date(y, m, d)],
  },
];

export const TIMES: Notation[] = [
  { pattern: /\b(\d\d?)(?:[:.](\d\d))?(?::\d\d)? ?([ap])\.?m\b/gi, read: ([h, m, half]) => time(h, m, half) },
  {
    pattern: new RegExp(`(凌晨|早上|上午|中午|下午|晚上|[早晚]) ?${HAN} ?[点时:：](半|\\d\\d)?`, 'g'),
    read: ([half = '', h, m]) => time(h, m, /[凌早上]/.test(half[0] ?? '') ? 'a' : 'p'),
  },
  {
    pattern: /(?<![\d.])(\d\d?)(?:[:：](\d\d)(?::\d\d(?:\.\d+)?Z?)?(?!\d)|点(半)?)/g,
    read: ([h, m, half]) => time(h, m ?? half),
  },
];

function date(year?: string, month = '', day?: string): string {
  const monthNumber = MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1 || numeralValue(month);
  return `${year ? numeralValue(year) : ''}-${monthNumber}-${day ? numeralValue(day) : ''}`;
}

function time(hour = '', minute = '0', half?: string): string[] {
  const hours = numeralValue(hour);
  const minutes = minute === '半' ? 30 : Number(minute);
  if (half) return [`${(hours % 12) + (half.toLowerCase() === 'p' ? 12 : 0)}:${minutes}`];
  return hours < 12 && !hour.startsWith('0')
    ? [`${hours}:${minutes}`, `${hours + 12}:${minutes}`]
    : [`${hours}:${minutes}`];
}

/** A date and its less exact forms: a source that says 5 March 2026 also supports "5 March" and "March 2026". */
export function widen(reading: string): string[] {
  const [year, month, day] = reading.split('-');
  return [reading, `-${month}-${day}`, `${year}-${month}-`, `-${month}-`];
}

/** The date so many days later, or undefined when the reading names no day. */
export function addDays(reading: string, days: number): string | undefined {
  const [year, month, day] = reading.split('-').map(Number);
  if (!month || !day) return undefined;
  const later = new Date(Date.UTC(year || 2001, month - 1, day + days));
  return `${year ? later.getUTCFullYear() : ''}-${later.getUTCMonth() + 1}-${later.getUTCDate()}`;
}
