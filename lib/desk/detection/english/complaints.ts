import { anyOf, rule } from '../rule';
import { DECLINING, FILLER, QUESTION, SUPPOSING, upTo } from './words';

const BAD = anyOf(
  'worst|pathetic|terrible|horrible|awful|useless|disgusting|appalling|rubbish|lousy|shitty|crap|crappy|garbage|trash',
  'bad|poor|stupid|rude|worthless|unprofessional|disgraceful|fake|waste|bullshit|shit|hopeless|dumb|bogus',
  'third class|irresponsible|incompetent|unhelpful|not good|no good|nonsense|ridiculous|disappointing|fucking|very slow|shocking',
);
const US = anyOf(
  'services?|experience|apps?|application|platform|company|support|care|bot|chatbot|website|site|shop|store|staff',
  'business|behaviou?r|attitude|management|response',
);
const YOU = 'you(?: (?:guys|people|all|lot))?';
const VERY = `(?:${anyOf('very|so|really|extremely|totally|total|absolutely|completely|complete|highly|just|all|big|the|an?|such|too|fucking|utterly')} ){0,3}`;
const SWINDLER = anyOf('scammers?|fraudsters?|cheaters?|thieves|thief|liars?|crooks|looters?|idiots?');
const SWINDLE = anyOf(SWINDLER, 'scam|frauds?|cheats?|cheating|rip ?off');
const ANGRY = anyOf('furious|upset|unhappy|outraged|disgusted|fed up|angry|livid|disappointed|pissed|frustrated');
const ANSWERING = anyOf(
  'respond(?:s|ed|ing)?|repl(?:y|ies|ied|ying)|answer(?:s|ed|ing)?|help(?:s|ed|ing)|cares?|listen(?:s|ing)',
  '(?:got|gets|gotten|getting|come|came) back',
);

const byName = rule(
  'complaint',
  [
    ' (?:complain|complaints?|complaining|reclamations?|grievance) ',
    ' (?:customer|consumer) claims? ',
    ' (?:(?:file|filing|make|making|lodge|lodging|have|raise|register) (?:an? )?compliant (?:$|about |against )|compliant against )',
    ` claim ${upTo(1)}against (?:you|your|[a-z]+ (?:company|business|organi[sz]ation|shop|store)) `,
    ` lodg(?:e|ing) ${upTo(2)}claim $`,
  ],
  anyOf(' (?:no|not a|not|cant|cannot|nothing to|zero) complain', DECLINING),
);

const aboutUs = rule(
  'complaint',
  [
    ` ${BAD} (?:customer )?${US} (?!in my area|detect|code|time|header)`,
    ` (?:${US}|${YOU}) (?:is |are |was |were |has been )${VERY}${anyOf(BAD, SWINDLE, 'joke')} `,
    ` (?:youre|your|${YOU}|(?:your|this) ${US}) ${VERY}${anyOf(BAD, SWINDLE)} $`,
    ` your [a-z]+ (?:is|are|was|were) ${VERY}(?:rude|unprofessional|abusive|useless|pathetic|worst) `,
    ` (?:this|that|it)(?: i)?s ${VERY}(?:unacceptable|ridiculous|absurd|nonsense|outrageous|disgrace|disgraceful|bullshit|pathetic|useless|not acceptable|not fair|unfair|scam|fraud|cheating|rip ?off) `,
    ` i (?:am|m|feel) ${VERY}${anyOf(ANGRY, 'cheated')} `,
    ` (?:${ANGRY}|dissatisfied|unsatisfied|not happy|not satisfied) (?:with|in|by) (?:you|(?:[a-z]+ )?(?:customer )?services?|(?:your|this) (?:${US}|work|answers?|reply)) `,
    ` ${YOU} (?:have |are )?(?:cheated|scammed|robbed|looted|fooled|lied to|ripped|cheating|scamming|looting|fooling|lying|stealing|stole|wasting my) `,
    ` (?:hate (?:you|(?:this|your) ${US})|(?:you are|youre|your) not (?:being )?(?:helping|helpful)|report your (?:company|business|shop|store)) `,
    ` (?:fraud|scam|cheating|cheater|joke of an?) (?:app|company|site|website|shop|store|service|people) `,
    ` (?:fuck (?:you|off)|screw you|go to hell|${YOU} suck|${US} sucks|shame on you|wtf|what the (?:hell|fuck)) `,
    `^ ${FILLER}(?:${VERY}${anyOf(BAD, SWINDLE, ANGRY, 'unacceptable|not (?:at all )?(?:acceptable|helpful|satisfied|happy)')} ){1,4}(?:people |guys |ever |at all )?$`,
  ],
  anyOf(SUPPOSING, ' not (?:a )?bad ', ' if (?:i|you|it|the) '),
);

/** Words that are a grievance wherever they stand, except in a question such as "how do I report scammers". */
const inAnger = rule(
  'complaint',
  [
    ' (?:pathetic|bullshit|disgraceful|waste of (?:my )?(?:time|money)|had enough of (?:this|you)) ',
    ' worst (?!case|that)',
    ' never (?:ever )?(?:order|buy|shop|us)(?:e|ing|ping)? (?:from you|here again|again|(?:this|your) (?:app|site|service)) ',
  ],
  anyOf(QUESTION, SUPPOSING),
);

const AT_US = anyOf('you|youre|your', `(?:this|the) ${US}`);
const BLAME = anyOf(
  SWINDLER,
  'cheating|cheated|fooling|looting|scamming|doing fraud|useless|horrible|disgusting|rubbish|shameless|unacceptable',
  'hate|(?:lost|no) (?:my |all )?(?:trust|faith)|dont trust|disappointed|disappointing|frustrating',
);

/** However it is worded, a clause that names us and lays blame is a complaint. */
const blaming = rule(
  'complaint',
  [
    `^(?=.* ${AT_US} ).* ${BLAME} `,
    ` (?:dont|do not) like (?:this|your) ${US} `,
    ' stop (?:cheating|fooling|looting|scamming|lying|wasting) ',
    ' (?:give|giving|leave|leaving) (?:you )?(?:an? )?(?:(?:1|one|zero) star|(?:bad|negative) (?:review|rating))',
  ],
  anyOf(`(?!^ why )${QUESTION}`, SUPPOSING),
);

const ignored = rule(
  'complaint',
  [
    ` (?:nobody|no ?one|no body) (?:is |has |ever |even )*${ANSWERING} `,
    ` (?:${YOU}|youre|(?:your|support) team) (?:are |is )?(?:not|never) ${anyOf(ANSWERING, 'solving|resolving|understanding')} `,
    ' no (?:response|reply|answer) from (?:you|your|support|customer|the team|anyone) ',
    ' how many times (?:do|should|must) i (?:ask|tell|say|repeat) ',
    ` (?:third|fourth|fifth|3rd|[4-9]th) time ${upTo(3)}(?:writing|asking|contacting|calling|written|asked|contacted) `,
  ],
  anyOf(SUPPOSING, ' if '),
);

export const complaints = [byName, aboutUs, inAnger, blaming, ignored];
