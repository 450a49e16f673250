import { clausesOf, isQuestion } from './sentences';

const THEIRS = new RegExp(
  [
    String.raw`\byou(?:'ve| have|'d| would|'re| are| had| were)? (?:just |also |already |been )?(?:said|say|mention|told|wrote|gave|provid|report|describ|not(?:ed|iced)|ask|request|want|like|expect|paid|spent|bought|purchas|order|plac|receiv|charged|billed|wait|had|heard|read|enter)`,
    String.raw`\byour (?:\S+ ){0,3}?(?:order|purchase|item|parcel|package|payment|charge|request|message|budget|address|email|number)s?\b(?!.*\b(?:will|can|may|must|qualif|eligible|covered|within)\b)`,
    String.raw`\b(?:ago|according to you|sorry)\b`,
    '[您你](?:刚才|之前|所|已经?)?(?:说|提|反馈|描述|告诉|购买|买|支付|付|下单|收到|申请|要求|想|希望|等|是在|[在于])|[您你]的[^，。]{0,8}(?:订单|商品|包裹|地址|邮箱|电话)(?![^，。]*(?:可以|将|内))|[天周月年]前',
  ].join('|'),
  'i',
);
const DENIED = /\b(?:not|no|never|cannot|unable|rather than|instead of)\b|n't\b|不是|并非|没有|无法|不能|不支持|而非/i;
const COMPARED =
  /\b(?:beyond|outside|exceeds?|past|over|under|below|above|(?:more|less|longer) than|(?:is|are|falls?) (?:still |well )?within)\b|超[出过]|[低高少多]于|不足|未满|未达|[仍还]在/i;
const CONFIRMS =
  /^(?:yes|right|correct|exactly|indeed)\b|\b(?:you(?:'re| are) (?:\w+ly )?(?:right|correct)|that(?:'s| is) (?:right|correct|true)|(?:i|we) (?:can )?confirm|is (?:correct|right|true)|as you (?:said|say|mentioned|noted))\b|^(?:是的|对的?|没错)|说[得的]对|确实|正如/i;
const STATES_POLICY =
  /\b(?:we|our|us|policy|allowed|limit|up to|must|within|maximum|minimum|entitled|(?<!zip |postal |post )code|call|contact)\b|我们|政策|规定|最[多少高低]|上限|必须|拨打|联系/i;

/**
 * Whether a sentence gives something that only the customer said as theirs. An amount, a span of time, a date or a
 * link has to be marked as theirs, asked about or denied. A name-like detail, such as an order number or a street
 * number, only has to stay out of statements of policy.
 */
export function isRepeatedAsTheirs(
  text: string,
  words: string,
  detail: boolean,
  comparedWithEvidence: boolean,
): boolean {
  const clause = clausesOf(words).find((candidate) => candidate.includes(text)) ?? words;
  if (detail) return THEIRS.test(clause) || isQuestion(words) || !STATES_POLICY.test(clause);
  const before = clause.slice(0, Math.max(0, clause.indexOf(text)));
  if (DENIED.test(before) && !/\b(?:than|after|exceed|beyond|until)\b|超过/i.test(before.replace(/rather than/i, '')))
    return true;
  if (comparedWithEvidence && COMPARED.test(words)) return true;
  if (CONFIRMS.test(words) && !comparedWithEvidence) return false;
  return THEIRS.test(clause) || (isQuestion(words) && words.trimEnd().endsWith(clause.trimEnd()));
}
