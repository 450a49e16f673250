import { checkActions } from './actions';
import type { Evidence } from './evidence';
import { isQuestion } from './sentences';

/** The deeds that only a tool can do, each as it would be reported. */
const DEEDS: Record<string, string> = {
  cancel: 'cancelled',
  refund: 'refunded',
  reimburs: 'reimbursed',
  credit: 'credited',
  waiv: 'waived',
  issu: 'issued',
  process: 'processed',
  exchang: 'exchanged',
  replac: 'replaced',
  updat: 'updated',
  chang: 'changed',
  reset: 'reset',
  delet: 'deleted',
  unlock: 'unlocked',
  open: 'opened',
  creat: 'created',
  rais: 'raised',
  submit: 'submitted',
};

const ENGLISH = new RegExp(
  String.raw`(?:\bi(?:'ll| will|(?:'m| am)(?: going to)?) |\blet me |^(?=\w+ing your .*\bnow\b))(?:(?:just|now|also|\w+ly|go ahead and) )*(${Object.keys(DEEDS).join('|')})(?:e|[lt]?ing)? (?!you (?:on|about|with)\b|to\b)(.*)`,
  'i',
);
const GETS_DONE = /\b(?:i(?:'ll| will)|let me) get ((?:\w+ ){1,3})(started|processed|cancell?ed|refunded|issued)\b/i;
const CHINESE =
  /(?:我(?:会|将)|这就|马上|立即|立刻|正在|现在就)[^，。；]{0,4}?[为帮给替][您你]([^，。；]{0,8}(?:退款|退还|取消|修改|更改|换货|补发|重置|删除|工单)[^，。；]*)/;

const CONDITION = /\b(?:if|once|when|after|before|unless|as soon as)\b|如果|如需|若|一旦|[之以认]后/i;
const REQUEST =
  /\b(?:confirm|provide|reply|tell me|(?:me|to) know (?:which|what|whether)|your (?:final )?approval)\b|请.{0,8}(?:确认|提供|告[诉知]|回复)/i;
const CLOSING = /\b(?:anything|something) (?:else|more)\b|\bother questions?\b|还有(?:什么|其他|别的)/i;

/** A promise in the words that would report it as kept. */
function asReport(words: string): string | undefined {
  const [, verb = '', object] = ENGLISH.exec(words) ?? [];
  if (object) return `I ${DEEDS[verb.toLowerCase()]} ${object}`;
  const [, thing, done] = GETS_DONE.exec(words) ?? [];
  if (thing) return `I ${done} ${thing}`;
  const deed = CHINESE.exec(words)?.[1];
  return deed && `已为您${deed}`;
}

/** Says what is wrong when a sentence announces an action that no tool has done. Nothing runs after a reply. */
export function checkPromise(words: string, evidence: Evidence): string | undefined {
  const report = asReport(words);
  if (!report || CONDITION.test(words) || !checkActions(report, [], evidence)) return undefined;
  return 'This says that you will do something, but your turn ends with this reply. Call the tool now, ask for what you still need, or leave it out.';
}

/** Whether a sentence asks the customer for something, so that a promise beside it waits for their answer. */
export function asksCustomer(words: string): boolean {
  return !CLOSING.test(words) && (isQuestion(words) || REQUEST.test(words));
}
