import type { CallResult, Situation } from '../model';
import { Source } from './source';

/** These tools' results are knowledge or instructions, not records about the customer. */
const READS_KNOWLEDGE = new Set(['search_kb', 'get_article']);
const READS_INSTRUCTIONS = /^(?:read|load)_(?:skill_)?reference$/;

export interface Call extends CallResult {
  thisTurn: boolean;
  output: Source;
}

/** Everything that a reply may draw on, by how far it can be trusted. Building it reads no text. */
export function evidenceOf(situation: Situation) {
  const passages = [...situation.passages, ...situation.earlierPassages];
  const callOf = (thisTurn: boolean) => (call: CallResult) => ({
    ...call,
    thisTurn,
    output: new Source(() => outputOf(call)),
  });
  const calls: Call[] = [...situation.earlierResults.map(callOf(false)), ...situation.results.map(callOf(true))].filter(
    ({ tool }) => !READS_KNOWLEDGE.has(tool),
  );
  const completed = calls.filter(({ status }) => status === 'completed');
  const said = (role: string) => situation.history.filter((entry) => entry.role === role).map(({ text }) => text);

  return {
    citable: new Set(passages.map(({ n }) => n)),
    passages: passages.map(({ title, heading, text }) => new Source(() => `${title}\n${heading}\n${text}`)),
    calls,
    /** Completed calls, latest first. */
    records: completed.filter(({ tool }) => !READS_INSTRUCTIONS.test(tool)).reverse(),
    instructions: [
      new Source(() => situation.instructions),
      ...completed.filter(({ tool }) => READS_INSTRUCTIONS.test(tool)).map(({ output }) => output),
    ] as const,
    customer: new Source(() => [...said('user'), situation.message, ...situation.remembered].join('\n')),
    lastReplies: new Source(() => said('assistant').slice(-3).join('\n')),
  };
}

export type Evidence = ReturnType<typeof evidenceOf>;

/** A result that echoes the model's own prose, as a ticket does its subject, does not turn that prose into evidence. */
function outputOf({ arguments: input, result, notice }: CallResult): string {
  const prose = leavesOf(input).filter((value) => /\p{Script=Han}{2}|\S \S+ \S/u.test(value));
  return prose.reduce((text, value) => text.replaceAll(value, ''), `${textOf(result)}\n${notice ?? ''}`);
}

function leavesOf(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

/** JSON as lines, with no escapes to misread. Empty fields are left out. */
function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  return Object.entries(value)
    .filter(([, field]) => field !== null && field !== false)
    .map(([key, field]) => `${key}: ${textOf(field)}`)
    .join('\n');
}
