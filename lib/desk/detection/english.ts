import { anyOf, type Rule, rule } from './rule';
import { respell } from './spelling';

/**
 * Respelled words with one space between them and one at each end. The patterns below rely on that shape:
 * a space is their word boundary.
 */
export function englishClause(clause: string): string {
  const found = clause.replaceAll(/['’]/g, '').match(/[a-z0-9]+/g) ?? [];
  return ` ${found.map(respell).join(' ')} `;
}

const upTo = (count: number) => `(?:[a-z0-9]+ ){0,${count}}`;

const STAFF = anyOf(
  'agents?|humans?|human being|operators?|representatives?|reps?|executives?|managers?|supervisors?',
  'assistant|advis[eo]r|expert|specialist|staff|employee|boss',
);
const ANYONE = anyOf(STAFF, 'person|people|someone|somebody|anyone|anybody|some one');
const DEPARTMENT = anyOf(
  'customer (?:service|support|care)',
  '(?:support|your) (?:[a-z]+ )?(?:team|department)',
  'support',
  'help ?desk',
);
const TALK = anyOf('talk|talking|speak|speaking|chat|chatting');
const REACH = anyOf('contact|contacting|reach|call|connect(?: to| with)?|in touch with|hold of|through to');
const WANT = anyOf('want|need|get me|give me|would like|id like|prefer|demand|get|find me|bring');
const ARTICLE = `(?:${anyOf('an?|the|your|some|one of your')} )?`;
const KIND = `(?:${anyOf('real|live|actual|human|customer|service|support|care|fucking|damn|bloody|goddamn')} ){0,3}`;
const FILLER = `(?:${anyOf('please|now|hi|hello|hey|ok|no|just|sir|thanks|asap|help|right')} )*`;

/** A clause that supposes something, or asks what the rules are, rather than asking for anything. */
const SUPPOSING = anyOf(
  ' (?:what|even) if ',
  '^ (?:and |so |but )?(?:if|when|in case|suppose) ',
  '(?<!what |how )(?:do|does|should|must|will|would) (?:i|we|he|she|they) (?:still |also |really )?(?:need|have to) ',
);
const QUESTION = `^ (?:and |so |but |also )?${anyOf(
  'what|whats|how|when|where|which|who|why|is|are|am|do|does|did|can|could|should|must|may|will|would',
)} `;
const DECLINING = ` (?:(?:dont|do not|no|didnt) (?:want|need|wish)|rather not|without) (?!to ${TALK} (?:to|with) (?:you|an? (?:ro)?bot))`;

/** What follows shows that the noun before it was a person, and not the "manager" of "manager role". */
const AND_NO_MORE = ` (?=$|${anyOf(
  'please|now|asap|immediately|urgently|right|today|again|instead|here|there|thanks|sir|help|support|chat|assistance',
  'to|who|that|about|regarding|for|on|in|at|with|and|or|not|so|as|because|if|i|me|you|can|is|will|zh',
  'from (?:your|the|customer|support)',
)} )`;

const person = rule(
  'requested',
  [
    ` ${TALK} ${upTo(1)}(?:to|with) ${upTo(3)}${anyOf(ANYONE, DEPARTMENT, 'you (?:[a-z]+ )?(?:on|by) (?:the )?phone')} `,
    ` ${TALK} ${upTo(3)}${anyOf(STAFF, 'person|someone|somebody')}${AND_NO_MORE}`,
    ` ${REACH} (?:[a-z]{1,5} )?${KIND}${STAFF}${AND_NO_MORE}`,
    ` ${REACH} (?:an? ${KIND}person|someone|somebody)(?: $| (?:about|regarding|who|now|please|from your|at your) )`,
    ` (?:connect|transfer|transferred|switch|escalate|escalated) (?:to|with) ${upTo(1)}${ARTICLE}${KIND}${anyOf(STAFF, DEPARTMENT)}${AND_NO_MORE}`,
    ` (?:transfer|connect|put|pass|switch|forward|direct|hand) (?:to )?(?:me|us|this chat) ${upTo(5)}${anyOf(ANYONE, DEPARTMENT)}${AND_NO_MORE}`,
    ` ${WANT} (?:help from )?${ARTICLE}${KIND}${anyOf('agent|human|operator|representative|rep|manager|supervisor|executive')}${AND_NO_MORE}`,
    ` (?:want|need) (?:an? person|customer (?:service|support|care)) (?:${FILLER}$|to (?:help|talk|speak|look))`,
    ` (?:real|live|actual|human) (?:person|people|human|agents?|operator|representative|support|help|assistance)${AND_NO_MORE}`,
    `^ ${FILLER}${ARTICLE}${KIND}${anyOf(STAFF, 'person|live chat|escalate|chat with us', DEPARTMENT)} (?:chat )?${FILLER}$`,
    ` (?:is|are) (?:there )?(?:an? |any )?(?:humans?|agents?|anyone|anybody|someone) (?:there|available|online|around|i can) `,
    ` (?:can|could|have|let) (?:an? ${KIND}${ANYONE}|someone|somebody) (?:please )?(?:call|contact|help|look into) (?:me|this) `,
    ' (?:please call me|call me (?:back|now|please)|(?:want|need|request|arrange) a call ?back) ',
    ' escalate (?:this|it|my) ',
    ` (?:dont|do not) want (?:to ${TALK} (?:to|with) )?(?:an? |the |this )?(?:bot|robot|chatbot|machine|ai) `,
  ],
  anyOf(
    SUPPOSING,
    DECLINING,
    ` (?:are you|is this|am i ${TALK} (?:to|with)) ${ARTICLE}${KIND}${ANYONE} `,
    ' (?:google|voice) assistant ',
  ),
);

const BAD = anyOf(
  'worst|pathetic|terrible|horrible|awful|useless|disgusting|appalling|rubbish|lousy|shitty|crap|garbage|trash',
  'bad|poor|stupid|rude|worthless|unprofessional|disgraceful|fake|waste|bullshit|shit',
);
const US = anyOf(
  'services?|experience|app|company|support|bot|chatbot|website|site|shop|store|staff|business|behaviou?r',
);
const VERY = `(?:${anyOf('very|so|really|extremely|totally|absolutely|completely|just|the|an?|such|too|fucking|utterly')} ){0,3}`;
const SWINDLE = anyOf('scam|scammers?|frauds?|fraudsters?|cheats?|cheaters?|thieves|liars?|crooks|rip ?off');

const complaint = [
  rule(
    'complaint',
    [
      ' (?:complain|complaints?|complaining|reclamations?|grievance) ',
      ' (?:customer|consumer) claims? ',
      ' (?:(?:file|filing|make|making|lodge|lodging|have) (?:an? )?compliant (?:$|about |against )|compliant against )',
      ` claim ${upTo(1)}against (?:you|your|[a-z]+ (?:company|business|organi[sz]ation|shop|store)) `,
      ` lodg(?:e|ing) ${upTo(2)}claim $`,
    ],
    anyOf(' (?:no|not a|not|cant|cannot|nothing to|zero) complain', DECLINING),
  ),
  rule(
    'complaint',
    [
      ` ${BAD} (?:customer )?${US} (?!in my area|detect)`,
      ` (?:${US}|you|you guys|you people) (?:is |are |was |were |has been )${VERY}${anyOf(BAD, SWINDLE, 'joke')} `,
      ` (?:youre|your) ${VERY}${anyOf(BAD, SWINDLE)} $`,
      ` (?:this|that|it) is ${VERY}(?:unacceptable|ridiculous|absurd|nonsense|outrageous|disgrace|disgraceful|bullshit|pathetic|scam|fraud|cheating|rip ?off) `,
      ` i (?:am|m) ${VERY}(?:furious|upset|unhappy|outraged|disgusted|fed up|angry|livid|disappointed|pissed) `,
      ` (?:unhappy|dissatisfied|unsatisfied|not happy|not satisfied|disappointed) (?:with|in|by) (?:you|(?:[a-z]+ )?(?:customer )?services?|your ${US}) `,
      ` you (?:guys |people )?(?:have |are )?(?:cheated|scammed|robbed|lied to|ripped|cheating|scamming|stole) `,
      ` (?:hate (?:this|your) ${US}|you are not (?:being )?(?:helping|helpful)|report your (?:company|business|shop|store)) `,
      ` (?:fraud|scam|cheating) (?:app|company|site|website|shop|store) `,
      ` (?:fuck (?:you|off)|screw you|you suck|${US} sucks|shame on you) `,
      `^ ${VERY}${anyOf(BAD, SWINDLE, 'unacceptable|ridiculous|nonsense|not helpful(?: at all)?|wtf|what the (?:hell|fuck)')} $`,
    ],
    anyOf(SUPPOSING, ' not (?:a )?bad ', ' if (?:i|you|it|the) '),
  ),
];

/** Kinds of compensation that are the name of a benefit or of pay, and not redress. */
const BENEFIT = anyOf(
  ' (?:disability|workers?|workmans|unemployment|va|veterans?|indemnity|monthly|deferred|exposure|employee) compensation ',
  ' compensation (?:benefits?|rates?|and pension|payments?|program|claim exam) ',
  ' (?:disability|disabilities|veterans?|va) ',
);

const compensation = rule(
  'compensation',
  [
    ' (?:compensate|reimburse) (?:me|us) for ',
    ' compensate (?:me|us|my) ',
    ` (?:be|get|being) (?:compensated|reimbursed for (?:the |my )?(?:damages?|loss|losses|trouble)) `,
    ` (?:want|demand|demanding|expect|need|deserve|owe|owed|give|pay|like|request|requesting|asking|ask|seek|seeking|claim|claiming|get|entitled|offer|about|wheres?) ${upTo(4)}(?:compensation|damages) `,
    `^ ${FILLER}compensation ${FILLER}$`,
    ' compensation (?:for (?:this|my|the)|from you|(?:will|do|can|are) (?:you|i)) ',
    ' you (?:will |must |should |have to |need to |are going to )pay for (?:this|my|the damage)',
  ],
  anyOf(BENEFIT, DECLINING),
);

const LAWYER = anyOf(
  'lawyers?',
  '(?<!power of |powers of |district )attorneys?',
  'solicitors?',
  'legal (?:team|counsel)',
);
const I_WILL = anyOf(
  'i will|ill|i am|i have|ive|we will|we are|i shall|i want|i need|i would|i may|i might|going to|gonna',
);

const legal = [
  rule('legal', [
    ' (?:sue|suing|sueing) (?:you|your|this|the (?:company|shop|store)) ',
    ' (?:you|your company|this) (?:in|to) (?:small claims )?court ',
    ` (?:legal action|lawsuit|legal proceedings) against (?:you|your) `,
    ` ${TALK} (?:to|with) (?:an?|your) ${LAWYER} `,
    ` my ${LAWYER} (?:to )?(?:contact|call|write to) you `,
  ]),
  rule(
    'legal',
    [
      ` (?:my|our) ${LAWYER} `,
      ` (?:${I_WILL}|hired|hiring|calling|getting|contacted|contacting|get me) ${upTo(5)}${anyOf(LAWYER, 'sue|suing|lawsuit|legal action|legal proceedings')} `,
      ` (?:report|reporting|reported|${I_WILL}) ${upTo(6)}(?:consumer (?:court|protection|forum)|trading standards|ombudsman|better business bureau|bbb|ftc) `,
      `^ ${FILLER}${anyOf(LAWYER, 'lawsuit|legal action')} ${FILLER}$`,
    ],
    anyOf(QUESTION, DECLINING, ' (?:i am|as) an? (?:lawyer|attorney|solicitor) ', ' to know '),
  ),
];

const POLICE = '(?:police|cops)(?! (?:report|reports|officers?|record|check|discount|accident|academy|agency))';

const police = rule(
  'legal',
  [
    ` (?:call|calling|called|contact|contacting|contacted|involve|involving|tell|telling|inform|informing|notify|get|getting) (?:the )?${POLICE} `,
    ` (?:go|going|went|report|reporting|reported|take|taking) ${upTo(4)}to (?:the )?${POLICE} `,
    ` ${I_WILL} ${upTo(2)}(?:file|filing|make|making) a police (?:report|case) `,
    ` police (?:report|case) (?:against|on|about) (?:you|your) `,
    ` ${POLICE} (?:are|is|will be|have been) (?:involved|informed|notified|investigating|contacted) `,
    `^ ${FILLER}(?:the )?police ${FILLER}$`,
  ],
  anyOf(`(?!^ (?:should|shall|must) i (?:call|go))${QUESTION}`, DECLINING, ' to know '),
);

/** The gravest reason comes first, since the first match names the reason. */
export const englishRules: Rule[] = [police, legal, compensation, complaint, person].flat();
