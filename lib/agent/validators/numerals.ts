const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const VALUES = new Map<string, number>([
  ...SMALL.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, (index + 2) * 10] as const),
  ...[...'零一二三四五六七八九'].map((character, value) => [character, value] as const),
  ...[...'〇壹贰叁肆伍陆柒捌玖'].map((character, value) => [character, value] as const),
  ['两', 2],
  ['兩', 2],
]);

const SCALES = new Map(
  Object.entries({
    dozen: 12,
    hundred: 100,
    thousand: 1e3,
    million: 1e6,
    billion: 1e9,
    十: 10,
    拾: 10,
    百: 100,
    佰: 100,
    千: 1e3,
    仟: 1e3,
    万: 1e4,
    萬: 1e4,
    亿: 1e8,
  }),
);

const BELOW_100 = `(?:(?:${TENS.join('|')})(?:[- ](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})\\b`;
const SCALE = String.raw`[- ](?:dozen|hundred|thousand|million|billion)\b`;
const HAN = '零〇一二两兩三四五六七八九十百千万萬亿壹贰叁肆伍陆柒捌玖拾佰仟';

/** A number in digits, English words or Chinese numerals, as the source of a case-insensitive pattern. */
export const NUMERAL = [
  String.raw`(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:${SCALE}|\s?[百千万萬亿](?![克米瓦]))?`,
  String.raw`\b(?:${BELOW_100}|a(?=${SCALE}))(?:${SCALE}(?:(?: and)? ${BELOW_100})?){0,4}`,
  `[${HAN}]{1,16}(?:点[${HAN}]{1,2}(?![点分]))?`,
].join('|');

/** The value of a text that matches `NUMERAL`. */
export function numeralValue(numeral: string): number {
  const digits = /^([\d,.]+)[- ]?(.*)$/.exec(numeral);
  if (digits) return Number(digits[1]?.replaceAll(',', '')) * (SCALES.get(digits[2]?.toLowerCase() ?? '') ?? 1);
  return /^[a-z]/i.test(numeral) ? englishValue(numeral.toLowerCase()) : chineseValue(numeral);
}

function englishValue(numeral: string): number {
  let total = 0;
  let group = 0;
  for (const word of numeral.split(/[- ]/)) {
    const scale = SCALES.get(word);
    if (scale === undefined) group += VALUES.get(word) ?? 0;
    else if (scale < 1000) group = (group || 1) * scale;
    else {
      total += (group || 1) * scale;
      group = 0;
    }
  }
  return total + group;
}

function chineseValue(numeral: string): number {
  const [whole = '', decimals] = numeral.split('点');
  if (decimals) return chineseValue(whole) + chineseValue(decimals) / 10 ** decimals.length;
  let total = 0;
  let group = 0;
  let digits = 0;
  for (const character of whole) {
    const scale = SCALES.get(character);
    if (scale === undefined) {
      digits = digits * 10 + (VALUES.get(character) ?? 0);
      continue;
    }
    if (scale < 1e4) group += (digits || 1) * scale;
    else {
      total += (group + digits || 1) * scale;
      group = 0;
    }
    digits = 0;
  }
  // In 三百五 and 一万二 the last digit stands one place below the scale before it.
  const lastScale = SCALES.get(whole.at(-2) ?? '') ?? 10;
  return total + group + (digits * lastScale) / 10;
}
