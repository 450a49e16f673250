import { isQuestion } from './sentences';

/** A statement that something has been done. */
export interface Report {
  text: string;
  action: Action;
  /** "I cancelled it" needs a tool that did so. "It has been cancelled" may also be what a look-up showed. */
  ownDeed: boolean;
  /** What was changed, where the report names a detail that a tool's name or arguments would name too. */
  detail?: RegExp;
}

export interface Action {
  /** How a reply says that it was done. */
  done: RegExp;
  /** How a tool that does it is named. */
  tool: RegExp;
  /** How a tool's result shows that it was done. */
  state: RegExp;
  /** How a tool is named whose mere success shows it. */
  lookUp?: RegExp;
}

const TICKET: Action = {
  done: /\b(?:ticket|case)\b|工单/i,
  tool: /ticket|\bcase|\bissue$/i,
  state: /ticket.?(?:id|number)|工单/i,
  lookUp: /ticket/i,
};

const REFUND: Action = {
  done: /refund|money|reimbursed|credited|退款|退还|退回|到账/i,
  tool: /refund|reimburs|credit|return|cancel/i,
  state: /refunded|: refund$|已退款/im,
};

/** The first that fits a report is the one meant. */
const ACTIONS: Action[] = [
  {
    done: /cancell?ed|cancellation|terminated|取消|撤销|退订/i,
    tool: /cancel|terminat/i,
    state: /cancell?ed|terminated|已取消/i,
  },
  {
    done: /escalated|transferred|forwarded|passed|handed|notified|contacted| know|转接|转交|转给|上报|升级|反馈|通知|联系/i,
    tool: /escalat|transfer|forward|hand.?o|notif|ticket|human/i,
    state: /escalated|transferred|forwarded|notified|已转/i,
  },
  {
    done: /updated|changed|modified|corrected|switched|reset|upgraded|downgraded|extended|renewed|added|removed|applied|修改|更改|更新|变更|重置|添加|延长|续费/i,
    tool: /updat|chang|modif|edit|\bset|reset|switch|grade|extend|renew|\badd|remov|appl|exchang/i,
    state: /(?:updated|changed|modified)(?!.?at\b)|已修改|已更新/i,
  },
  REFUND,
  {
    done: /exchange|replace|换货|更换|补发/i,
    tool: /exchang|replac|(?:modif|chang|swap).*item/i,
    state: /exchanged|exchange requested|replaced|已换/i,
  },
  { done: /\breturn|退货/i, tool: /return|refund/i, state: /returned|return requested|已退货/i },
  { done: /deleted|erased|删除|注销/i, tool: /delet|eras|remov|clos/i, state: /deleted|erased|已删除/i },
  {
    done: /shipped|dispatched|发货|寄出/i,
    tool: /ship|dispatch/i,
    state: /shipped|dispatched|delivered|transit|已发货|已签收/i,
  },
  {
    done: /\bsent|emailed|发送/i,
    tool: /send|mail|sms|messag|notif|ticket|return|exchang/i,
    state: /\bsent|shipped|已发/i,
  },
];

const DETAILS = [/address|地址/i, /password|密码/i, /phone|电话|手机号/i, /subscription|\bplan\b|套餐|订阅/i];
/** These verbs take their meaning from what they are said of: a refund that was added is a refund. */
const WEAK_VERB = /added|applied|sent/i;

const ANYTHING: Action = {
  done: /./,
  tool: /./,
  state: /processed|complete|approved|placed|delivered|submitted|resolved|closed|已(?:处理|完成|提交|批准)/i,
};

const DONE =
  '(?:created|opened|raised|filed|logged|submitted|placed|booked|scheduled|arranged|processed|completed|initiated|started|issued|approved|cancell?ed|terminated|refunded|reimbursed|credited|waived|exchanged|replaced|updated|changed|modified|corrected|switched|reset|upgraded|downgraded|extended|renewed|added|removed|applied|deleted|erased|closed|unlocked|(?:re|de)?activated|escalated|transferred|forwarded|passed|handed|notified|contacted|shipped|dispatched|sent|emailed|generated|set up|put in|put (?:\\w+ ){0,3}through|let (?:the|our|my) \\w+ know|taken care of)\\b';
const ADVERBS = '(?:(?:just|now|already|also|all|both|successfully|fully|gone ahead and|went ahead and) )*';
const CHINESE_DONE =
  '(?:创建|建立|新建|提交|开具|开通|登记|生成|办理|处理|受理|完成|安排|预约|发起|申请|批准|(?<=[请核批]已经?)通过|取消|撤销|退订|退款|退还|退回|到账|退货|换货|更换|补发|修改|更改|更新|变更|重置|添加|延长|续费|删除|注销|关闭|解锁|转接|转交|转给|上报|升级|反馈|通知|联系|发货|寄出|发送|[开建]好?了?.{0,4}工单|[建办开退改]好|[退改](?=了))';

const OWN_DEED = new RegExp(
  [
    String.raw`\b(?:i|we)(?:'ve| have| had)? ${ADVERBS}${DONE}`,
    String.raw`\bi(?:'ve| have)? ${ADVERBS}(?:requested|reported|made an? (?:\w+ )?(?:ticket|request|refund))\b`,
    String.raw`\bi was able to ${ADVERBS}(?:create|open|submit|cancel|refund|update|change|process)\b`,
    `^${ADVERBS}(?:created|opened|raised|filed|submitted|cancell?ed|refunded) (?:a|your|ticket)\\b`,
    `(?:我们?已经?|已经?(?:成功)?[为帮给替][您你])[^，。；]{0,16}?${CHINESE_DONE}`,
    `(?:我们?(?:刚刚?)?|[为帮给替][您你])(?:${CHINESE_DONE}好?了|[开建]了.{0,4}工单)`,
  ].join('|'),
  'i',
);
const STATE = new RegExp(
  [
    String.raw`(?:\b(?:has|have)|'s|'ve) ${ADVERBS}been ${ADVERBS}(?:requested|${DONE})`,
    String.raw`\b(?:was|were|is now|are now|(?:is|are) (?:now )?being|got) (?!placed)${ADVERBS}${DONE}`,
    String.raw`^(?:your |the |a )?(?:support )?(?:ticket|refund|order|return|request|case|address)(?: \S*\d\S*)? (?:is )?${ADVERBS}${DONE}(?: successfully)?(?:[.!:]|$| \(| for you)`,
    String.raw`\b(?:ticket|case)(?: \S*\d\S*)? is (?:now )?(?:open|created|filed|submitted)\b`,
    String.raw`\b(?:refund|money|cancellation|exchange|return) (?:is on its way|(?:is|was) (?:now )?(?:complete|successful|done|confirmed)|(?:went|has gone) through)`,
    `(?<!["“「])已经?(?:成功|被|全额|原路|顺利|[将把][^，。；]{1,16}?)*${CHINESE_DONE}(?![^，。；]{0,2}的)`,
    `(?:订单|退款|工单|申请|地址)${CHINESE_DONE}了`,
    `${CHINESE_DONE}(?:成功|好了|完毕)(?![后的时])`,
  ].join('|'),
  'i',
);

/** Conditions, denials and descriptions of a kind of thing report nothing. */
const NOT_A_REPORT =
  /\b(?:if|once|when|whenever|after|until|unless|before|whether|provided that|as (?:soon|long) as|in case|(?:policy|article|terms)(?= $)|no(?= )|nothing|none|neither|ensure|make sure|(?:verify|check) that|you (?:said|mentioned|say))\b|\b(?:that|which|who) ?$|如果|若|一旦|假如|是否|没有|尚未|确保|对于|您(?:说|提到)|^[当如]/i;
const NOT_A_DEED = /\b(?:if|once|when|after|until|unless|before|whether|as soon as) $|如果|若|一旦|是否|没有|尚未/i;
const NOT_A_REPORT_AFTER = /^[^，。；]{0,20}(?:[后时的]|的话)$/;
const PART_BREAK =
  /[;，；—]|:\s(?=(?:i|we|your)\b)|,\s(?=(?:and |but |or |so )?(?:i|we|you|your|it|they|our|the|an?|this|there|ticket|order|please|is there|would|could|can|do|shall)\b)|\s[-–]\s|\.\s|\s(?=(?:but|so|because|and (?:i|we|your|the|a))\b)/i;
const ASKS =
  /^\s*(?:and |or )?(?:has|have|was|were|did|is|are|do|does|can|could|would|when|what|which|why|how)\b|吗|是不是|请问/i;

const NEXT_DEED = new RegExp(`(?:,| and|, and) (?=${ADVERBS}${DONE} (?:your?|the|an?|it|this|them)\\b)`, 'i');
const MAY_REPORT = new RegExp(
  `${DONE}|request|reported|able to|ticket|case|refund|cancellation|money|exchange|return|${CHINESE_DONE}`,
  'i',
);

/** The reports of completed actions in a sentence. */
export function reportsIn(words: string): Report[] {
  if (!MAY_REPORT.test(words)) return [];
  const question = isQuestion(words);
  const parts = words.split(PART_BREAK).flatMap(deedsOf);
  return parts.flatMap((part, index) => {
    const own = OWN_DEED.exec(part.trim());
    const match = own ?? STATE.exec(part.trim());
    if (!match || (question && ASKS.test(part))) return [];
    const before = part.trim().slice(0, match.index);
    const after = part.trim().slice(match.index + match[0].length);
    if ((own ? NOT_A_DEED : NOT_A_REPORT).test(before)) return [];
    if (NOT_A_REPORT_AFTER.test(after) && index < parts.length - 1) return [];
    const thing = own ? match[0] + after : before;
    const action = actionOf(match[0], thing, part);
    const detail = action === TICKET ? undefined : DETAILS.find((pattern) => pattern.test(thing));
    return [{ text: part.trim(), action, ownDeed: own !== null, detail }];
  });
}

/** "I opened a ticket and refunded you" is two deeds. */
function deedsOf(part: string): string[] {
  if (!OWN_DEED.test(part)) return [part];
  return part.split(NEXT_DEED).map((deed, index) => (index === 0 ? deed : `I ${deed}`));
}

/** The verb says what was done; a verb such as "processed" leaves that to the thing that it is said of. */
function actionOf(verb: string, thing: string, part: string): Action {
  const named = ACTIONS.find(({ done }) => done.test(verb));
  if (named) return WEAK_VERB.test(verb) && REFUND.done.test(thing) ? REFUND : named;
  if (TICKET.done.test(part)) return TICKET;
  const position = ({ done }: Action) => thing.search(done);
  return ACTIONS.filter((action) => position(action) >= 0).sort((a, b) => position(a) - position(b))[0] ?? ANYTHING;
}
