import distance from 'damerau-levenshtein';

const words = (list: string) => list.trim().split(/\s+/);

/** The words that the English rules depend on. One slip of the finger in any of them is forgiven. */
const KEYWORDS = words(`
  agent human person someone somebody operator representative assistant executive manager supervisor
  talk talking speak speaking chat chatting contact contacting connect transfer escalate
  complaint complaints complain reclamation grievance claim against customer consumer service services
  compensation compensate lawyer attorney solicitor police unacceptable pathetic terrible horrible disappointed
`);

/** Real words that lie one slip away from a keyword, and so must be left as they are. */
const NEIGHBOURS = new Set(
  words(`
    agents humane humans persona persons parson operators representatives assistants executives
    manage managed manages managers supervisors supervisory
    walk tank task tall tale tack talc balk stalk talks walking taking stalking tasking tacking
    peak steak sneak spear speck speaks sneaking peaking
    that what cat hat chart cheat coat chap chaz char chats chant chad charting cheating
    contract contracting connects transfers escalated escalates
    compliant complains clam claims customers consume consumed consumes consumers serviced
    compensated compensates layer lawyers sawyer attorneys solicitors policy polite policed polices terribly horribly
  `),
);

/** Chat shorthand, and spellings by ear that are more than a slip or too close to other words. */
const SHORTHAND = new Map(
  Object.entries({
    you: 'u yu',
    your: 'ur yur',
    are: 'r',
    'i am': 'im iam',
    please: 'pls plz plzz plss',
    'want to': 'wanna wana',
    with: 'wid',
    speak: 'speek',
    very: 'vry',
    someone: 'sum1 some1 smone',
    customer: 'costumer custmar coustomar kastamar',
    complain: 'complane complen',
    fraud: 'froud fraod frod farud',
    worst: 'wrost worest',
  }).flatMap(([meant, typed]) => words(typed).map((word) => [word, meant] as const)),
);

/** Short words that end up stuck to a keyword when a space is missed: "anagent", "talkto". */
const JOINERS = '(an?|to|with|the|my|live|real|customer|consumer|your|file|me)';
const KEYWORD = `(${KEYWORDS.join('|')})`;
const RUN_TOGETHER = [new RegExp(`^${JOINERS}${KEYWORD}$`), new RegExp(`^${KEYWORD}(${KEYWORD}|${JOINERS})$`)];

const isOneSlipFrom = (word: string, keyword: string) =>
  Math.abs(word.length - keyword.length) <= 1 &&
  (word[0] === keyword[0] || word.at(-1) === keyword.at(-1)) &&
  distance(word, keyword).steps === 1;

/** Gives the keyword that a lower-case word was meant to be, or else the word itself. */
export function respell(word: string): string {
  const expanded = SHORTHAND.get(word);
  if (expanded) return expanded;
  if (word.length < 3 || KEYWORDS.includes(word) || NEIGHBOURS.has(word)) return word;
  for (const pattern of RUN_TOGETHER) {
    const parts = pattern.exec(word);
    if (parts) return `${parts[1]} ${parts[2]}`;
  }
  return KEYWORDS.find((keyword) => isOneSlipFrom(word, keyword)) ?? word;
}
