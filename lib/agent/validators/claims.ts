import { clausesOf, isQuestion } from './sentences';

const either = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

/** Greetings, thanks, apologies, offers, requests to the customer and admissions of not knowing. */
const COURTESY = either(
  String.raw`^(?:hi|hello|hey|dear|greetings|welcome|good (?:morning|afternoon|evening|day|question)|goodbye|bye|cheers|(?:best|kind) (?:regards|wishes)|sure|certainly|of course|absolutely|ok(?:ay)?|alright|all right|great|perfect|understood|got it|noted|no (?:problem|worries)|not a problem|my pleasure|oh|anytime)\b(?: \S+){0,2}\W*$`,
  String.raw`^(?:thanks?|many thanks|good (?:luck|to)|(?:great|nice) to|welcome to|my (?:apologies|name)|(?:glad|happy) (?:to|i|we|it|that|you)|(?:so |very )?sorry|apologies|take (?:care|your time)|have an?|enjoy|hope|one moment|just a moment)\b`,
  "^you(?:'re| are) (?:very |most |so )?welcome",
  String.raw`^(?:that|this|it)(?:'s| is| was| sounds| must be) (?:\w+ ){0,2}(?:frustrating|annoying|disappointing|upsetting|stressful|pleasure|question|okay|great to|good to|nice to)`,
  String.raw`^(?:this|that|it) (?:will |would )?(?:helps?|lets?|allows?) me\b`,
  String.raw`^(?:and |but |so |then |\w+ly )?i(?:'m| am|'d| would|'ll| will)? (?:be |\w+ly |so |very |always |also |just |still |first |now |more than )*(?:sorry|apologi[sz]e|understand|appreciate|hope|see|hear|glad|happy|here|ready|doing|love|like|need|want|wish|unable|not (?:sure|able|certain)|help|assist|check|look|search|try|ask|do my|an? (?:\w+ ){0,3}(?:assistant|agent)|(?:the|your) (?:\w+ ){0,3}(?:assistant|agent))\b`,
  String.raw`^(?:and |but |so |then )?i(?: can(?:not|'t)?| could(?:n't| not)?|'ll| will| (?:do|did|was)(?:n't| not)) (?:\w+ly |also |only |still |now |then )*(?:help|assist|look|check|search|find|locate|verify|try|answer|know|see|have|understand|able|do|ask|connect|put you|pass|hand|transfer|open|create|raise|proceed)\b`,
  String.raw`^(?:and |just |so |then |please |kindly )*(?:let (?:me|us)|let's|feel free|(?:do not|don't) hesitate|tell me|(?:could|can|would) you|ask|reach out)\b`,
  String.raw`^(?:please|kindly|you can(?: also)?) (?:provide|share|tell|give|confirm|describe|clarify|specify|rephrase|explain|hold|wait|bear|reply|accept|send me)\b`,
  String.raw`^we(?:'re| are)? (?:\w+ly |so |very |always )*(?:sorry|apologi[sz]e|appreciate|glad|happy|here)\b`,
  String.raw`^(?:you(?:'d| would) like|you (?:want|asked|requested|mentioned|said))\b`,
  '^(?:[您你]们?好|嗨|哈喽|亲|早上好|[上下]午好|晚上好|好的|好呀|收到|明白|了解|没问题|当然|不客气|不用|别客气|再见|欢迎|祝|希望|(?:非常|十分|很|真的?|实在)?(?:抱歉|对不起|不好意思|感谢|谢谢|多谢|高兴|乐意|理解|遗憾))',
  '^(?:我们?)?(?:也|都|会|很|非常|十分|随时|一直|可以|能够?|这就|马上|来|先|还|暂时|目前|完全)*(?:理解|明白|抱歉|高兴|乐意|在这|为您(?:服务|查|转|解答|创建)|帮|协助|查|看|需要您?(?:先)?(?:确认|核实|了解|提供)|无法(?:回答|确|找|帮)|没有?找到|不确定|不清楚|是.{0,12}(?:助手|客服))',
  '^(?:请|麻烦)您?(?:问|稍|随时|告诉|告知|提供|描述|说明|确认|补充|再说|详细|谅解|见谅)|^(?:随时|给您(?:带来|造成|添)|有什么(?:可以|能|需要))',
);

/** Openings that state nothing by themselves. */
const LEAD_IN = either(
  String.raw`^(?:and |but |or |so )?(?:if|once|when(?:ever)?|should|before|to|in order to|so that|so (?:i|we) can|for (?:security|example|your security))\b`,
  '^(?:如果|如有|如需|如您|若|要是|为了|以便|方便|这样我)',
);

/** A courteous opening can carry a statement: "I'm happy to tell you that shipping is free". */
const CARRIES_STATEMENT = either(
  String.raw`\b(?:(?:tell|inform|assure|remind) you|(?<!(?:me|us) )know that|confirm that (?!you)|(?:report|say|explain) that|news|afraid)\b`,
  String.raw`\b(?:we|our \w+)(?:'ll| will| do| don't| never| always| only| offer| accept| ship| charge| have| has| cannot| can't| is| are (?!\w* ?(?:sorry|glad|happy|here)))`,
  String.raw`\b(?:is|are) (?:not |always )?(?:free|refundable|allowed|eligible|available|covered|guaranteed)\b`,
  String.raw`^(?:sure|certainly|of course|absolutely|ok|okay) (?:you|it|they)\b`,
  String.raw`\bi (?:see|understand|hear) (?:that )?(?!how|what|why|this|that|it\b|you\b|there)(?:\w+ ){1,4}(?:is|are|has|was)\b`,
  '告[诉知]您|通知您|我们(?:不|没有|支持|提供|只)|免费|包邮|当然(?:可以|能)[^帮为]|可以(?:退|换)',
);

const VERB =
  /\b(?:is|are|was|were|has|have|will|can|cannot|must|may|should|does|do|gets?|takes?|costs?|comes?|lasts|ships|free)\b|n't\b|'(?:s|re|ll)\b/i;

/** An offer that goes on as a list: "I can help with orders, returns and questions about your account". */
const OFFERS_TOPICS = /\b(?:help|assist|answer)\b.*\b(?:with|about|on)\b/i;

const STATEMENT = either(
  VERB.source,
  String.raw`^(?:we|you|it|they|there|yes|no|go|open|click|select|call|visit|send)\b`,
  String.raw`^(?!(?:and|or|such as|like|including|for)\b)(?:\S+ ){3}`,
  '[\\u4e00-\\u9fff]{4}|^(?:是的|可以|不行|不能|不可以|支持|不支持)',
);

/**
 * Whether a sentence tells the customer something that needs evidence. Questions and courtesy do not. The list is of
 * what may pass, so an unforeseen sentence counts as a claim.
 */
export function isClaim(words: string): boolean {
  if (!/\p{L}|\d/u.test(words)) return false;
  const clauses = clausesOf(words.replace(/^yes, (?=i can\b)/i, '')).map((clause) => clause.trim());
  if (isQuestion(words))
    return /^did you know\b|^[您你]知道/i.test(words) || clauses.slice(0, -1).some(precedesQuestion);
  let courteous = false;
  let listing = false;
  for (const clause of clauses) {
    if (COURTESY.test(clause)) {
      if (CARRIES_STATEMENT.test(clause)) return true;
      courteous = true;
      listing = OFFERS_TOPICS.test(clause);
    } else if (listing && !CARRIES_STATEMENT.test(clause) && !VERB.test(clause)) continue;
    else if (!LEAD_IN.test(clause) && STATEMENT.test(clause)) return true;
  }
  return !courteous;
}

const OPENS_QUESTION =
  /^(?:and |or )?(?:do|does|did|is|are|would|will|can|could|should|what|which|how)\b|请问|[您你](?:\p{Script=Han}{0,3}的)?是|还是|是否/iu;

/** A statement can ride on a question, as in "我们支持退货，需要帮您办理吗？". */
function precedesQuestion(clause: string): boolean {
  if (LEAD_IN.test(clause) || OPENS_QUESTION.test(clause)) return false;
  return CARRIES_STATEMENT.test(clause) || (!COURTESY.test(clause) && /\b(?:is|are)\b|是/.test(clause));
}

const DECLINES = either(
  String.raw`\bi(?:'m| am| was)? ?(?:do(?:n't| not)|did(?:n't| not)|can(?:not|'t)|could(?:n't| not)|unable to|not able to) (?:know|answer|(?:have|find|see) (?:\w+ ){0,3}?(?:information|answer|details|anything))`,
  String.raw`\b(?:passages?|articles?|knowledge base|help cent(?:er|re)|documentation)(?: provided)? (?:do|does)(?:n't| not) (?:say|mention|contain|cover|include|answer|provide|specify)`,
  '^decline\\W*$',
  '(?:没有?|未能?|无法|暂未)(?:找到|查到|提[到及])?[^，。]{0,16}(?:相关的?(?:信息|内容|资料)|答案)|无法回答|我不(?:知道|清楚)',
);

/** Whether a sentence says that there is no answer, and claims nothing beside that. */
export function declines(words: string): boolean {
  if (!DECLINES.test(words) || isQuestion(words)) return false;
  return clausesOf(words).every(
    (clause) => DECLINES.test(clause) || COURTESY.test(clause.trim()) || !STATEMENT.test(clause),
  );
}

const SETBACK = either(
  String.raw`\b(?:tickets?|requests?|approv\w+|reject\w*|declin\w+|denied|fail\w*|expired|unable|error|wrong|try again|team|staff|person|human|colleague|agent|no (?:action|change)s?|nothing)\b`,
  String.raw`\b(?:was|were|could|did|has|have)(?:n't| not)\b`,
  '工单|申请|请求|批准|审[核批]|拒绝|失败|未能|没能|无法|人工|客服|工作人员|重试|再试',
);

/** A call that was refused or failed is evidence of that alone: the customer may be told of it, and of what to do next. */
export function tellsOfSetback(words: string): boolean {
  return SETBACK.test(words);
}
