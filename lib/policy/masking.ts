/** What replaces a secret. It has no words, so it reads the same in every language, and its length says nothing. */
const MASK = '••••••••';

/**
 * Hides card numbers, passwords and keys in what a customer typed. Pure and idempotent; everything else, including order
 * ids, phone numbers and talk about passwords, is returned as it came.
 */
export function maskSecrets(text: string): string {
  return maskPasswords(maskCardCodes(maskCards(maskKeys(text))));
}

const KEY_FORMATS = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/g,
  /(?<![\w-])sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}/g,
  /\b(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|hf|npm|shpat|vouch)_(?=[\w-]{0,200}[\dA-Z])[\w+/=-]{16,}/g,
  /\b(?:xox[abeprs]|glpat)-[\w-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /\bAIza[\w-]{35}/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
];
const KEY_LABEL = /(?:api|access|secret|private|auth)[ _-]?key|secret|token|bearer|my key|密钥|秘钥|密鑰|令牌/;
const LABELLED_KEY = new RegExp(
  String.raw`((?:${KEY_LABEL.source})["']?\s{0,3}(?:is\b|是|为)?\s{0,3}[:：=]?\s{0,3}["'“]?)([a-z\d][\w+/=.-]{14,}[\w=])`,
  'gi',
);
const PASSWORD_IN_URL = /(:\/\/[^\s:/@]{1,100}:)[^\s/@]{1,200}(?=@)/g;

function maskKeys(text: string): string {
  return KEY_FORMATS.reduce((masked, format) => masked.replace(format, MASK), text)
    .replace(LABELLED_KEY, (whole, label: string, value: string) => (/\d/.test(value) ? label + MASK : whole))
    .replace(PASSWORD_IN_URL, `$1${MASK}`);
}

const DIGIT_GROUPS = /[\d０-９]{3,}(?:[\s.－–-]{1,3}[\d０-９]{3,})*/g;
/** Prefixes and lengths that card networks issue. One in ten of all numbers passes Luhn, so that alone says little. */
const ISSUED = [
  /^4\d{15}(?:\d{3})?$/, // Visa
  /^(?:5\d|2[2-7])\d{14}$/, // Mastercard, Maestro, Mir
  /^3[47]\d{13}$/, // American Express
  /^3[0689]\d{12}$/, // Diners Club
  /^3[05]\d{14}$/, // JCB, Diners Club
  /^(?:6\d|81)\d{14}(?:\d{3})?$/, // UnionPay, Discover, RuPay
];
const REFERENCE_LABEL =
  /(?:\b(?:order|tracking|invoice|serial|ticket|reference)(?: (?:id|no\.?|number))?(?: is)?|订单|[单單编編][号號][是为]?)[\s:：#]{0,3}$/i;
const IDENTIFIER_PREFIX = /(?:\b[A-Z]{1,5}[-_]?|\+)$/;
const CARD_LABEL = /(?:card|visa|amex|cc|pan|卡号?)\W{0,3}$/i;

function maskCards(text: string): string {
  return text.replace(DIGIT_GROUPS, (run: string, offset: number) => {
    const before = text.slice(Math.max(0, offset - 30), offset);
    // Digits and separators alternate, so a card is found even with a year before it or a security code after it.
    const parts = run.split(/([^\d０-９]+)/);
    const isReference = REFERENCE_LABEL.test(before) || (IDENTIFIER_PREFIX.test(before) && !CARD_LABEL.test(before));
    if (parts.length === 1 && isReference) return run;
    let masked = '';
    for (let start = 0; start < parts.length; start += 2) {
      const card = cardAt(parts, start);
      masked += card ? `•••• ${card.digits.slice(-4)}` : parts[start];
      start = card?.end ?? start;
      masked += parts[start + 1] ?? '';
    }
    return masked;
  });
}

function cardAt(parts: string[], start: number): { digits: string; end: number } | undefined {
  // A card's first group has at least four digits; Amazon's 3-7-7 order ids and most phone numbers do not.
  if ((parts[start]?.length ?? 0) < 4) return undefined;
  let digits = '';
  for (let end = start; end < parts.length && digits.length < 19; end += 2) {
    digits += parts[end]?.normalize('NFKC');
    if (ISSUED.some((format) => format.test(digits)) && passesLuhn(digits)) return { digits, end };
  }
  return undefined;
}

function passesLuhn(digits: string): boolean {
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 ? 2 : 1));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

// "PIN code" is left out: in India it is the postcode.
const CARD_CODE =
  /((?:\b(?:cv[vcn]2?|security code|my pin(?: number)?|card pin)|安全码|安全碼)\s{0,3}(?:is\b|是|为)?[\s:：=]{0,4})\d{3,6}(?!\d)/gi;

function maskCardCodes(text: string): string {
  return text.replace(CARD_CODE, `$1${MASK}`);
}

const PASSWORD_LABEL =
  /(?<![a-z])(?:pass(?:word|wd|code|phrase)|pwd|pw)(?![a-z])["']?(?: (?:for|on) (?:\S{1,60} ){0,3}?\S{1,60}(?= is\b| was\b))?|密码|密碼|口令/;
const LINK =
  /(?:(?: (?:is|was|to)(?: now| still| just)?\b|'s\b| ?(?:就?是|为|為|(?:改|设|设置|修改|重置)[成为]了?))?(?:[ \t]{0,3}[:：=]\s{0,3}| {0,3}))/;
const VALUE = /"[^"\n]{1,100}"|“[^”\n]{1,100}”|'[^'\n]{1,100}'|`[^`\n]{1,100}`|[!-~]{1,200}/;
const PASSWORD = new RegExp(`(${PASSWORD_LABEL.source})(${LINK.source})(?=(${VALUE.source}))`, 'gi');
/** What people say about a password, as opposed to the password. */
const REMARK = new RegExp(
  `^(?:[a-z]+(?:ed|ing|ly|ble|less|ive|ous|ful)|${[
    'wrong|incorrect|correct|right|invalid|valid|fine|okay|good|bad|weak|strong|short|long|simple|complex|easy|hard',
    'safe|unsafe|secure|insecure|secret|private|empty|blank|gone|lost|stolen|forgotten|forgot|broken|hidden|unknown',
    'reset|sent|different|same|similar|identical|old|new|temporary|mandatory|necessary|optional|case-sensitive|stuck',
    'what|where|when|which|that|this|there|here|mine|them|something|nothing|none|not|help|please|error|thanks',
    'work|login|log-in|sign-in|signin|continue|proceed|change|enter|access|unlock|default|expire|wi-?fi|out-of-date',
  ].join('|')})$`,
  'i',
);
const NOT_A_PASSWORD =
  /^(?:https?:\/\/|[\w.+-]+@[\w-]+\.[a-z.]{2,}$|\d{1,3}[-+](?:\d{1,3}|[a-z-]*)$|[a-z]+'[a-z]{1,2}$)/i;
const CLAUSE_END = /^(?:$|[\n.,;!?)]|\s{0,2}[^ -~]| (?:and|but|so|please|can|could|why|i)\b| $)/i;

function maskPasswords(text: string): string {
  let masked = '';
  let copied = 0;
  for (const match of text.matchAll(PASSWORD)) {
    const [lead, , link = '', candidate = ''] = match;
    if (match.index < copied) continue;
    const start = match.index + lead.length;
    const value = candidate.replace(/[.,;?)]{1,5}$/, '');
    const end = start + value.length;
    if (!isPassword(value, link.trim(), text.slice(end, end + 10))) continue;
    masked += text.slice(copied, start) + MASK;
    copied = end;
  }
  return masked + text.slice(copied);
}

function isPassword(value: string, link: string, after: string): boolean {
  const quoted = /^["“'`](.+)["”'`]$/.exec(value)?.[1];
  const word = (quoted ?? value).replace(/!+$/, '');
  if (word.length < 4 || word.includes(MASK) || REMARK.test(word) || NOT_A_PASSWORD.test(word)) return false;
  if (link === '') return word.length >= 6 && /^[a-z\d]/i.test(word) && /\d/.test(word) && !/^\d+[-/]\d/.test(word);
  if (quoted !== undefined || /[\d@#$%^&*_+=~!]|[a-z][A-Z]/.test(word)) return true;
  // A plain word is the password only where the clause stops at it: "is sunshine", but not "is about to expire".
  return link !== 'to' && CLAUSE_END.test(after);
}
