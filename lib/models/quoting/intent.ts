export type Courtesy = 'greeting' | 'thanks' | 'farewell' | 'acknowledgement' | 'introduction';

export type Intent =
  | { kind: 'courtesy'; courtesy: Courtesy }
  | { kind: 'open_ticket'; problem: string }
  | { kind: 'ticket_status'; ticketId: string | undefined }
  | { kind: 'question' };

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'gi');

/** A message that is nothing but these is answered as the first kind that it holds. */
const COURTESIES: [Courtesy, RegExp][] = [
  [
    'introduction',
    anyOf(
      String.raw`\b(?:who|what) are you\b|\bare you an? (?:ro)?bot\b|\bwhat can you (?:do|help(?: me)? with)\b`,
      '[你您]是(?:谁|机器人吗)|[你您](?:能|可以|会)(?:做|干|帮我做)些?什么',
    ),
  ],
  [
    'thanks',
    anyOf(
      String.raw`\b(?:(?:many )?thanks|thank you|thx|ty|cheers|(?:much |i )?appreciated?(?: it)?)(?: (?:so|very) much| a lot)?(?: for (?:your|the) \w+| for helping)?\b`,
      String.raw`\bthat(?: was|'s| is)? (?:very |really )?help(?:s|ed|ful)\b`,
      '(?:非常|十分|太)?(?:谢谢|多谢|感谢|谢了|辛苦)[你您]?们?(?:的(?:帮助|解答|回复))?',
    ),
  ],
  [
    'farewell',
    anyOf(
      String.raw`\b(?:(?:good)?bye|see you|that(?:'s| is) all|have a \w+ day)\b`,
      '再见|拜拜|没有?(?:别的|其他)?问题了',
    ),
  ],
  [
    'greeting',
    anyOf(
      String.raw`\b(?:(?:hi|hello|hey|hiya|howdy)(?: there| again)?|good (?:morning|afternoon|evening|day)|how are you(?: doing| today)?)\b`,
      String.raw`\b(?:(?:can you |i need (?:some )?)?help(?: me)?|i have a question|(?:is )?any(?:one|body) there)\b`,
      '[你您]们?好|嗨|哈喽|早上好|[上下]午好|晚上好|早安|在吗|在不在|有人吗|请问',
    ),
  ],
  [
    'acknowledgement',
    anyOf(
      String.raw`\b(?:ok(?:ay)?|alright|all right|got it|i see|understood|great|perfect|cool|nice|awesome|never ?mind)\b`,
      '好的|好吧|收到|明白|知道了|了解|太好了|算了|[好嗯哦]',
    ),
  ],
];
const FILLER = /\b(?:please|no|yes|oh|and|again)\b|[啊呀啦了哈亲]/gi;

const TICKET = '(?:(?:support|service|help) (?:case|request)|ticket)';
/** What stands between the verb and the noun is a closed list, so "open the app to see my ticket" asks for nothing. */
const TICKET_REQUEST = new RegExp(
  [
    String.raw`\b(?:open|create|raise|file|submit|log|make|start|put in)(?: (?:me|up|an?|another|one|the|new|urgent|second|support|service|help|customer))* ${TICKET}\b`,
    // Wanting a plain ticket is also how people ask for a seat on a train.
    String.raw`\b(?:need|want|like) an? (?:new )?(?:support ${TICKET}|ticket(?! (?:to|for|from|on|at)\b))\b`,
    String.raw`^(?:an? |new |support )*ticket,? please\b`,
    '(?:创建|新建|提交|发起|生成|登记|申请|需要|[开建提报下要])(?:一?[个张份条下]|新的?|客服|售后|支持)*工单',
  ].join('|'),
  'i',
);
const REFUSES =
  /(?:\bnot|n't|\bdont|\bnever|\bno need|\bwithout|\balready)(?: \w+){0,3} $|(?:不|别|无需|已经|之前).{0,4}$/i;
const ASKS_HOW = /\b(?:how|where|when|why|what)\b[^.!?,]*$|(?:怎么|如何|怎样|哪里)[^，。？]*$/i;
const POLITE_OPENING =
  /(?:\b(?:hi|hello|please|kindly|(?:can|could|would|will) (?:you|i)|i(?:'d| would)?(?: (?:like|want|need)(?: you)? to)?|help me|and|so)\b|[请能]|可以|麻烦[你您]?|[帮给为替]我|我想?要?|[\s,，])+$/i;
const AFTER_REQUEST =
  /^(?:\b(?:please|for me|for this|for|about|because|regarding|saying|that says)\b|[吗吧\s:：,，.。?？!！–—-])+/i;

const TICKET_ID = /\bT-?(\d{3,})\b|(?:\bticket|工单)\s*(?:number|no\.?|id|编?号)?\s*(?:is|[是为:：#])?\s*#?(\d{3,})\b/i;
const ASKS_STATUS = new RegExp(
  [
    String.raw`\b(?:status|update|news|progress|check|happening|happened|going on|where is|how is)\b.{0,30}\b(?:my|the|that|this) (?:support )?ticket\b`,
    String.raw`\bticket(?:'s)? status\b|\b(?:is|has|was) my (?:support )?ticket\b`,
    '工单.{0,8}(?:状态|进度|进展|怎么样|处理[好完得到了])|查.{0,6}工单',
  ].join('|'),
  'i',
);

const MAX_READ_LENGTH = 2000;

/** What a message asks for. `awaitingNumber` says that the last reply asked for a ticket's number. */
export function readIntent(message: string, awaitingNumber: boolean): Intent {
  const text = message.slice(0, MAX_READ_LENGTH).replaceAll('’', "'").replace(/\s+/g, ' ').trim();

  const request = TICKET_REQUEST.exec(text);
  const asksStatus = ASKS_STATUS.test(text);
  if (request) {
    const before = text.slice(0, request.index);
    const after = text.slice(request.index + request[0].length);
    const aboutStatus = /^(?:'s)? (?:status|update)|^的?(?:状态|进度)/i.test(after);
    if (!REFUSES.test(before) && !ASKS_HOW.test(before) && !aboutStatus) {
      const parts = [before.replace(POLITE_OPENING, ''), after.replace(AFTER_REQUEST, '')];
      return { kind: 'open_ticket', problem: parts.join(' ').trim() };
    }
  }

  const [, prefixed, bare] = TICKET_ID.exec(text) ?? [];
  // T-800 may as well be a product, unless it stands alone or beside a word about tickets.
  const meansTicket = awaitingNumber || text.length < 12 || /ticket|status|update|news|工单|状态|进[度展]/i.test(text);
  const number =
    (meansTicket ? (prefixed ?? bare) : undefined) ?? (awaitingNumber ? /\d{3,}/.exec(text)?.[0] : undefined);
  if (number || asksStatus) return { kind: 'ticket_status', ticketId: number && `T-${number}` };

  const courtesy = COURTESIES.find(([, pattern]) => text.match(pattern))?.[0];
  const rest = COURTESIES.reduce((left, [, pattern]) => left.replace(pattern, ''), text).replace(FILLER, '');
  return courtesy && !/[\p{L}\p{N}]/u.test(rest) ? { kind: 'courtesy', courtesy } : { kind: 'question' };
}
