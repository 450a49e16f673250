import type { RunState } from '@/lib/agent/state';
import type { Planner } from '@/lib/agent/step';
import type { EventOf } from '@/lib/protocol/events';
import { manifest, type SkillVersion } from '@/lib/protocol/skill';
import type { Skills } from './ports';

// No real skill can have this name, as a skill's name has no colon.
const PREFIX = 'call:';
const defaults = manifest.parse({ memory: 'none' });

/** A single tool call from outside, such as over MCP, is a run of this skill: one door, one policy and one log. */
export const directCallSkill = (tool: string): SkillVersion => ({
  name: PREFIX + tool,
  version: '1',
  description: '',
  instructions: '',
  references: [],
  manifest: { ...defaults, tools: [tool] },
});

export const isDirectCall = (skillName: string) => skillName.startsWith(PREFIX);

/** The version that a run started with. */
export const skillOf = async ({ skill, skill_version }: EventOf<'run.created'>, skills: Skills) =>
  isDirectCall(skill) ? directCallSkill(skill.slice(PREFIX.length)) : skills.version(skill, skill_version);

/** Adds direct calls to the `agent` planner. */
export const withDirectCalls = (planner: Planner): Planner => ({
  plan(state, skill) {
    if (!isDirectCall(skill.name)) return planner.plan(state, skill);
    const [call] = state.calls;
    if (!call)
      return { kind: 'propose', tool: skill.name.slice(PREFIX.length), arguments: state.created.payload?.input };
    const kind = call.result?.status === 'completed' ? 'answered' : 'refused';
    return { kind: 'end', ending: { stopReason: 'completed', kind, text: '' } };
  },
});

/** What the caller is told, once the run has ended or waits for staff. */
export function directCallResult({ created, calls: [call], ended }: RunState) {
  const run_id = created.run_id;
  if (!call?.result) {
    return ended
      ? { run_id, status: 'failed' as const, result: 'The call did not run.' }
      : { run_id, status: 'pending' as const, result: null };
  }
  const { status, result } = call.result;
  if (status !== 'completed') return { run_id, status: status === 'denied' ? status : ('failed' as const), result };
  const passages = call.passages?.map(({ document_id, title, heading, text, score }) => ({
    document_id,
    title,
    heading,
    text,
    score,
  }));
  return { run_id, status, result: passages ? { ...(result as object), passages } : result };
}
