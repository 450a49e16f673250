import { anyOf, rule } from '../rule';
import { DECLINING, FILLER, QUESTION, TALK, upTo } from './words';

/** Kinds of compensation that are the name of a benefit or of pay, and not redress. */
const BENEFIT = anyOf(
  ' (?:disability|workers?|workmans|unemployment|va|veterans?|indemnity|monthly|deferred|exposure|employee) compensation ',
  ' compensation (?:benefits?|rates?|and pension|payments?|program|claim exam) ',
  ' (?:disability|disabilities|veterans?|va) ',
);

export const compensation = rule(
  'compensation',
  [
    ' (?:compensate|reimburse) (?:me|us) for ',
    ' compensate (?:me|us|my) ',
    ` (?:be|get|being) (?:compensated|reimbursed for (?:the |my )?(?:damages?|loss|losses|trouble)) `,
    ` (?:want|demand|demanding|expect|need|deserve|owe|owed|give|pay|like|request|requesting|asking|ask|seek|seeking|claim|claiming|get|entitled|offer|about|wheres?) ${upTo(4)}(?:compensation|damages) `,
    `^ ${FILLER}compensation ${FILLER}$`,
    ' compensation (?:for (?:this|my|the)|from you|(?:will|do|can|are) (?:you|i)) ',
    ' you (?:will |must |should |have to |need to |are going to )pay for (?:this|my|the damage)',
    ' who (?:is going to|will|is gonna) (?:pay for|cover) (?:the |my |this )?(?:damages?|loss|losses) ',
    ' you owe me ',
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
  'i will|(?<=^ )will|ill|i am|i have|ive|we will|we are|i shall|i want|i need|i would|i may|i might|going to|gonna',
);

export const legal = [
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
      ` ${I_WILL} ${upTo(4)}(?:charge ?back|dispute (?:the|this) (?:charge|payment)|legal notice|file an? case) `,
      `^ ${FILLER}${anyOf(LAWYER, 'lawsuit|legal action')} ${FILLER}$`,
    ],
    anyOf(QUESTION, DECLINING, ' (?:i am|as) an? (?:lawyer|attorney|solicitor) ', ' to know '),
  ),
];

const POLICE = '(?:police|cops)(?! (?:report|reports|officers?|record|check|discount|accident|academy|agency))';

export const police = rule(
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
