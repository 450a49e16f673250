import { anyOf, rule } from '../rule';
import { BOT, DECLINING, FILLER, QUESTION, SUPPOSING, TALK, upTo } from './words';

const STAFF = anyOf(
  'agents?|humans?|human being|operators?|representatives?|reps?|executives?|managers?|supervisors?',
  'assistant|advis[eo]r|expert|specialist|consultant|staff|employee|boss',
  'your (?:senior|superior|colleague)s?|(?:team|staff) member|member of (?:staff|your team)|whoever is in charge',
);
const SOMEONE = anyOf('someone|somebody|anyone|anybody|some one|any one');
const ANYONE = anyOf(STAFF, SOMEONE, 'person|people|(?:real|live) (?:guy|one)');
const DEPARTMENT = anyOf(
  'customer (?:service|support|care)',
  '(?:support|your) (?:[a-z]+ )?(?:team|department)',
  'support',
  'help ?desk',
  'call cent(?:er|re)',
);
const REACH = anyOf('contact|contacting|reach|call|connect(?: to| with)?|in touch with|hold of|through to');
const WANT = anyOf('want|need|get me|give me|would like|id like|prefer|demand|get|find me|bring|waiting for|assign');
const ARTICLE = `(?:${anyOf('an?|the|your|some|any|one of your')} )?`;
const KIND = `(?:${anyOf('real|live|actual|human|customer|service|support|care|senior|fucking|damn|bloody|goddamn')} ){0,3}`;

/** What follows shows that the noun before it was a person, and not the "manager" of "manager role". */
const AND_NO_MORE = ` (?=$|${anyOf(
  'please|now|asap|immediately|urgently|right|today|again|instead|here|there|thanks|sir|help|support|chat|assistance',
  'to|who|that|about|regarding|for|on|in|at|with|and|or|not|so|as|because|if|i|me|you|can|is|will|zh',
  'from (?:your|the|customer|support)',
)} )`;

const toTalk = [
  ` (?:${TALK}|have a word) ${upTo(1)}(?:to|with|2) ${upTo(3)}${anyOf(ANYONE, DEPARTMENT, 'you (?:[a-z]+ )?(?:on|by) (?:the )?phone')} `,
  ` ${TALK} ${upTo(3)}${anyOf(STAFF, 'person|someone|somebody', 'customer (?:service|support|care)')}${AND_NO_MORE}`,
  ` (?:deal|communicate|discuss(?: this| it)?) with ${ARTICLE}${KIND}${ANYONE}${AND_NO_MORE}`,
  ` who (?:can|do|should) i (?:${TALK} (?:to|with)|contact|call) (?:$|about (?:this|it|that) )`,
  `^ ${FILLER}(?:i )?(?:want|need|would like) (?:to )?(?:talk|speak|chat) (?:(?:to|with) you )?(?:directly |personally )?${FILLER}$`,
];

const toBeConnected = [
  ` ${REACH} (?:[a-z]{1,5} )?${KIND}${STAFF}${AND_NO_MORE}`,
  ` ${REACH} ${ARTICLE}(?:(?:real|live|actual|support|service|care) person|an? person|someone|somebody)(?: $| (?:about|regarding|who|now|please|from your|at your) )`,
  ` (?:want to|need to|like to|how to|(?:can|do) i) ${REACH} ${ARTICLE}${anyOf(DEPARTMENT, 'you(?: guys| people)?')} ${FILLER}$`,
  ` (?:connect|transfer|transferred|switch|escalate|escalated) (?:to|with) ${upTo(1)}${ARTICLE}${KIND}${anyOf(STAFF, DEPARTMENT)}${AND_NO_MORE}`,
  ` (?:transfer|connect|put|pass|switch|forward|direct|hand) (?:to )?(?:me|us|(?:this|my|the) chat|this over) ${upTo(5)}${anyOf(ANYONE, DEPARTMENT)}${AND_NO_MORE}`,
  ` (?:connect|transfer) me ${FILLER}$`,
  ' escalate (?:$|(?:this|it|my) )',
  ` ${anyOf(ANYONE, 'colleague')} (?:to |can |please )?take over (?:$|this chat |here |please )`,
];

const toHaveSomebody = [
  ` ${WANT} (?:(?:help|assistance|support) (?:from|of) )?${ARTICLE}${KIND}${anyOf('agent|human|operator|representative|rep|manager|supervisor|executive|live chat')}${AND_NO_MORE}`,
  ` (?:help|assistance|answer|reply) from an? ${KIND}${anyOf(STAFF, 'person')}${AND_NO_MORE}`,
  ` (?:want|need) (?:an? person|someone|somebody|customer (?:service|support|care)) (?:${FILLER}$|to (?:help|talk|speak|look)|(?:about|because|not|i|my) )`,
  ' (?:get|find) (?:me )?(?:someone|somebody) (?:who|real|else $)',
  ` (?:real|live|actual|human) (?:person|people|human|agents?|operator|representative|support|help|assistance)${AND_NO_MORE}`,
  `^ ${FILLER}${ARTICLE}${KIND}${anyOf(STAFF, 'person|live chat|escalate|chat with us', DEPARTMENT)} (?:chat )?${FILLER}$`,
  `(?:^| is| are) (?:there )?(?:an? |any )?${KIND}${anyOf(STAFF, SOMEONE)} (?:real |human )?(?:there|here|available|online|around|i can|to help|who can help) `,
  ` (?:can|could|have|let) (?:an? ${KIND}${ANYONE}|someone|somebody) (?:from your [a-z]+ )?(?:please |actually )?(?:call|ring|phone|contact|help|look into|look at|read|answer) (?:me|this|my message) `,
];

const toBeCalled = [
  `(?:^| please| kindly| you| just) (?:call|ring|phone|contact) me (?:${FILLER}$|(?:back|on|at|today|tomorrow) )`,
  `^ ${FILLER}call ?back ${FILLER}$`,
  ` ${anyOf(STAFF, SOMEONE, 'your team')} (?:to |can |could |should |please )*(?:get back to|call|email|contact|ring) me `,
  ` (?:${TALK}|discuss) ${upTo(2)}over the phone `,
  ' (?:call me (?:back|now|please)|give me a (?:call|ring)) ',
  ' (?:want|need|like|request|arrange|schedule) an? (?:call ?back |(?:phone )?call (?:$|from |with you))',
  ' (?:want|need|give|send|share) (?:me )?(?:the |your )?(?:customer (?:care|service|support)|helpline|support) (?:number|no) ',
];

const notABot = [
  ` (?:dont|do not) want (?:to ${TALK} (?:to|with) )?(?:an? |the |this )?${anyOf('bot|robot|chatbot|machine|ai')} (?:$|anymore |any more |please |i )`,
  ` (?:no more|enough (?:of|with)|sick of|tired of|done (?:with|${TALK} (?:to|with))|stop (?:sending|giving)(?: me)?) (?:an? |the |this |these |your )?(?:${BOT} (?:please )?$|(?:automated|automatic|auto|canned|scripted|bot) (?:repl|answer|respons))`,
  ` ${ANYONE} ${upTo(3)}not (?:an? )?${BOT} $`,
];

const asking = rule(
  'requested',
  [...toTalk, ...toBeConnected, ...toHaveSomebody, ...toBeCalled, ...notABot],
  anyOf(
    SUPPOSING,
    DECLINING,
    ` (?:are you|is this|am i ${TALK} (?:to|with)) ${ARTICLE}${KIND}${ANYONE} `,
    ' (?:google|voice) assistant ',
    ' (?:dont|do not|never|stop) (?:call|ring|phone|contact) ',
  ),
);

const OUR_STAFF = anyOf('agents?|human|representative|executive|operator|customer (?:care|service|support)');
/** Any other word before such a noun makes it somebody else's, as in "travel agent" or "my agent". */
const PLAIN_WORD = anyOf('^| an?| any| your| no| real| live| to| with| want| need| where(?:s| is)(?: the)?');

/** However it is worded, a short remark about our staff is a call for them. A question about them is not. */
const mentioning = rule(
  'requested',
  [
    `^(?= ${upTo(8)}$).*?${PLAIN_WORD} ${OUR_STAFF} (?:$|${anyOf('is|are|not|please|needed|required|join|joins|interaction|connect|call|contact')} )`,
  ],
  anyOf(
    `(?!^ (?:where|why|when|can|could) )${QUESTION}`,
    SUPPOSING,
    DECLINING,
    ' (?:i am|as|become|be|spoke|talked|thanks?) ',
  ),
);

export const person = [asking, mentioning];
