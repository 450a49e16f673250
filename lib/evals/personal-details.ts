import { maskSecrets } from '@/lib/policy/masking';

const NAME = String.raw`\p{Lu}[\p{Ll}'’-]{1,30}(?: \p{Lu}[\p{L}'’-]{1,30}){0,2}`;
const STREET = 'Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Way|Place|Pl|Terrace|Close';

/** In order. `$1` keeps the words that introduced the detail. */
const DETAILS: [RegExp, string][] = [
  [/[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}/g, '[email]'],
  [/(https?:\/\/[^\s?#]{1,500})[?#]\S+/g, '$1'],
  [/\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b/g, '[account]'],
  [/(?<!\d)\d{17}[\dXx](?!\d)/g, '[number]'],
  [/\b\d{1,3}(?:\.\d{1,3}){3}\b/g, '[address]'],
  [
    /((?:born(?: on)?|date of birth(?: is)?|birthday is|DOB|生日是?|出生于)[:： ]{0,3})[\w/.,年月 -]{4,18}\d日?/gi,
    '$1[date]',
  ],
  [/(?<![\w-])(?!\d{4}-\d\d-\d\d(?!-?\d))\+?\(?\d(?:[ ().-]{0,2}\d){6,18}(?![\w])/g, '[number]'],
  [
    new RegExp(
      String.raw`\b\d{1,5}[A-Za-z]? (?:\p{Lu}[\p{L}'-]{1,30} ){1,3}(?:${STREET})\b\.?(?:,? (?:Apt|Flat|Unit|Suite)\.? ?\w{1,6})?(?:, ${NAME})?(?:,? [A-Z]{2})?(?:,? \d{5}(?:-\d{4})?)?`,
      'gu',
    ),
    '[address]',
  ],
  [/\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b/g, '[address]'],
  [
    /((?:地址|住在|寄到|送到)[是为:： ]{0,2})[^\s，。；,;？?]{0,40}[路街道巷弄村区苑][^\s，。；,;？?]{0,40}/g,
    '$1[address]',
  ],
  [/\p{Script=Han}{2,20}[路街道巷弄]\d{1,5}号(?:[\d-]{1,6}(?:号楼|栋|幢|单元|室|楼)?){0,4}/gu, '[address]'],
  [/(\bmy name(?: is|'s|’s) )(?!\[)\p{L}[\p{L}'’-]{1,30}(?: (?!and\b|but\b|i\b)\p{L}[\p{L}'’-]{1,30})?/giu, '$1[name]'],
  [new RegExp(String.raw`(\b(?:I am|I['’]m|[Tt]his is|[Nn]ame:|Mrs?\.?|Ms\.?|Dr\.?|Dear) )${NAME}`, 'gu'), '$1[name]'],
  [
    new RegExp(
      String.raw`(\b(?:[Tt]hanks|[Tt]hank you|[Rr]egards|Cheers|Sincerely|Best),?\s{1,4})${NAME}(?=[\s.]{0,4}$)`,
      'gu',
    ),
    '$1[name]',
  ],
  [/((?:我叫|我的名字[是叫]|姓名[是:： ]|收[件货]人[是:： ]?|联系人[是:： ]?) ?)\p{Script=Han}{2,3}/gu, '$1[name]'],
];

/** Removes contact details, long numbers, addresses, and names that are introduced as such, in English and Chinese. */
export const withoutPersonalDetails = (text: string) =>
  DETAILS.reduce((rest, [pattern, mark]) => rest.replace(pattern, mark), maskSecrets(text));

/** The same, for every string in a JSON value. */
export const redactValue = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value), (_key, each) => (typeof each === 'string' ? withoutPersonalDetails(each) : each));
