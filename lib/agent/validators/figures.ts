import { NUMERAL, numeralValue } from './numerals';

export interface Figure {
  text: string;
  value: number;
  /** What it measures: such as a currency, `percent` or a span of time. A count or a bare number has none. */
  unit: Unit | undefined;
  /** True for words that are usually no figure, such as "one" in "which one". They support a figure and need no support. */
  idiom: boolean;
  /** True when it counts things, as in "two photos", "4K" or a list's "2.", and so neither supports nor rests on "two days". */
  counts: boolean;
}

/** The spellings of each unit, and for spans of time the length in minutes. Longer spellings come first. */
const UNITS = {
  percent: { words: String.raw`%|percent\b|per cent\b|折` },
  dollar: { words: String.raw`(?:us )?dollars?\b|usd\b|bucks\b|美元|美金`, signs: String.raw`\$|usd` },
  euro: { words: String.raw`euros?\b|eur\b|€|欧元`, signs: '€|eur' },
  pound: { words: String.raw`gbp\b|英镑`, signs: '£|gbp' },
  yuan: { words: String.raw`yuan\b|rmb\b|cny\b|元|块钱|块`, signs: '¥|rmb|cny' },
  kilogram: { words: String.raw`kgs?\b|kilo(?:gram)?s?\b|公斤|千克` },
  kilometre: { words: String.raw`km\b|kilomet(?:re|er)s?\b|公里|千米` },
  centimetre: { words: String.raw`cm\b|centimet(?:re|er)s?\b|厘米` },
  inch: { words: String.raw`inch(?:es)?\b|英寸` },
  millilitre: { words: String.raw`ml\b|millilit(?:re|er)s?\b|毫升` },
  megabyte: { words: String.raw`mb\b|megabytes?\b` },
  gigabyte: { words: String.raw`gb\b|gigabytes?\b` },
  terabyte: { words: String.raw`tb\b|terabytes?\b` },
  minute: { words: String.raw`min(?:ute)?s?\b|分钟`, minutes: 1 },
  hour: { words: String.raw`h(?:ou)?rs?\b|h\b|个?小时|个钟头`, minutes: 60 },
  day: {
    words: String.raw`(?:(?:business|working|calendar|full|more|extra)[- ]){0,2}(?:work|week)?days?\b|个?(?:工作|自然)[日天]|天|日`,
    minutes: 1440,
  },
  week: { words: String.raw`weeks?\b|个?星期|周(?!年)`, minutes: 10_080 },
  month: { words: String.raw`months?\b|个月`, minutes: 43_200 },
  year: { words: String.raw`y(?:ea)?rs?\b|周?年`, minutes: 518_400 },
} satisfies Record<string, { words: string; signs?: string; minutes?: number }>;

export type Unit = keyof typeof UNITS;

const SPELLINGS = Object.entries(UNITS).map(([unit, spelling]) => ({
  unit: unit as Unit,
  ...spelling,
  pattern: new RegExp(`^(?:${spelling.words}${'signs' in spelling ? `|${spelling.signs}` : ''})$`, 'i'),
}));
const SIGN = SPELLINGS.flatMap((spelling) => ('signs' in spelling ? [spelling.signs] : [])).join('|');
const UNIT = SPELLINGS.map((spelling) => spelling.words).join('|');

const FIGURE = new RegExp(
  String.raw`(?:(${SIGN}|百分之) ?)?(${NUMERAL}|\ban?(?= (?:hour|day|week|month|year)\b)|半(?=个?[年月天小]))(?:\)?[- ]?(${UNIT}))?`,
  'gi',
);
const RANGE_LINK = /^ ?(?:[-–~～至到或]|to|or|and) ?$/;
const CHINESE_COUNTER = /^[个张件次份台笔条位名倍岁人款项片瓶盒箱公斤克米升积]/;
const NOUN = /^ [a-z]{3,}s\b(?<!plus|less)|^-?(?!to\b|or\b)[a-z]/i;
const LEADS_TO_SPAN = /\b(?:within|in|for|takes?|about|after|to|than|have|has|with|of) $/i;
/** Numbers that arrange the reply itself: "two options", "step 3", "第二步". */
const ARRANGES_AFTER =
  /^(?:st|nd|rd|th)\b|^ (?:\w+ )?(?:options?|ways?|steps?|things?|questions?|choices?|details?|requests?|digits|of th(?:em|ese|ose))\b|^(?:种|个(?:步骤|选项|选择|问题|方法|办法|方案))/i;
const ARRANGES_BEFORE = /(?:\b(?:option|step|choice|question) #?|第|步骤|选项|方案)$/i;

export function figuresIn(text: string): Figure[] {
  const figures: Figure[] = [];
  let previousEnd = 0;
  FIGURE.lastIndex = 0;
  for (let match = FIGURE.exec(text); match; match = FIGURE.exec(text)) {
    const [whole, sign, numeral = '', word] = match;
    const end = match.index + whole.length;
    const unit = unitOf(sign ?? word);
    const value = amountOf(numeral, word);
    const before = text.slice(Math.max(0, match.index - 10), match.index);
    const after = text.slice(end, end + 24);
    const idiom = isIdiom(numeral, value, unit, before, after);

    // In "5 to 7 days" both ends are days.
    const previous = figures.at(-1);
    if (previous && unit && !previous.unit && RANGE_LINK.test(text.slice(previousEnd, match.index))) {
      previous.unit = unit;
      previous.idiom = false;
    }
    figures.push({ text: whole, value, unit, idiom, counts: counts(before, after) });
    previousEnd = end;
  }
  return figures;
}

function counts(before: string, after: string): boolean {
  const numbersItem = /(?:^|[\n.:!?。：；])[ \t>#(]*$/.test(before) && /^(?:[.)] |[、）])/.test(after);
  return numbersItem || NOUN.test(after) || CHINESE_COUNTER.test(after);
}

function unitOf(spelling: string | undefined): Unit | undefined {
  if (spelling === undefined) return undefined;
  return spelling === '百分之' ? 'percent' : SPELLINGS.find(({ pattern }) => pattern.test(spelling))?.unit;
}

function amountOf(numeral: string, word: string | undefined): number {
  if (/^an?$/i.test(numeral)) return 1;
  const value = numeral === '半' ? 0.5 : numeralValue(numeral);
  // 八折 and 85折 name the share that is paid; English names the share taken off.
  return word === '折' ? 100 - (value < 10 ? value * 10 : value) : value;
}

function isIdiom(numeral: string, value: number, unit: Unit | undefined, before: string, after: string): boolean {
  if (/^an?$/i.test(numeral)) return !LEADS_TO_SPAN.test(before);
  if (numeral === '一' && /[第这那哪每同的]$|愉快|美好/.test(before)) return true;
  if (unit) return false;
  if (value <= 20 && (ARRANGES_BEFORE.test(before) || ARRANGES_AFTER.test(after))) return true;
  if (/^\d/.test(numeral)) return false;
  return value <= 1 || !(/^[a-z]/i.test(numeral) || CHINESE_COUNTER.test(after));
}

export function isMoney(unit: Unit | undefined): boolean {
  return unit !== undefined && 'signs' in UNITS[unit];
}

/** The length of a span of time in minutes, or undefined for any other figure. */
export function minutesOf({ value, unit }: Figure): number | undefined {
  const spelling = unit && UNITS[unit];
  return spelling && 'minutes' in spelling ? value * spelling.minutes : undefined;
}

/** Whether `known` says what `stated` says. Two weeks are 14 days, but 30 days are not 30 dollars. */
export function sameFigure(stated: Figure, known: Figure): boolean {
  if (stated.unit === known.unit) return stated.value === known.value;
  if (!stated.unit) return stated.value === known.value && !stated.counts;
  if (!known.unit) return stated.value === known.value && !known.idiom && !known.counts;
  const minutes = minutesOf(stated);
  return minutes !== undefined && minutes === minutesOf(known);
}
