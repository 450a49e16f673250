import type { StopReason } from '@/lib/protocol/run';
import type { SkillVersion } from '@/lib/protocol/skill';
import { answer, refusal } from './endings';
import { passagesOf, type RunState } from './state';
import type { Plan, Planner } from './step';

const SEARCH_TOOLS = ['search_kb', 'get_article'];

function refuse(state: RunState, skill: SkillVersion, stopReason: StopReason): Plan {
  const ending = refusal(state, stopReason);
  const handsOver = ending.kind === 'refused' && skill.manifest.hand_over.on_refusal;
  return { kind: 'end', ending: handsOver ? { stopReason, kind: 'handed_off', text: '' } : ending };
}

/** The `agent` runtime: search, ask the model, and let it call tools until it gives a reply that passes. */
export const agentPlanner: Planner = {
  plan(state, skill) {
    const last = state.entries.at(-1);
    const tools = Object.keys(state.started?.tools ?? {});
    const hasPassages = passagesOf(state).length > 0;

    if (last?.kind !== 'reply') {
      if (!tools.includes('search_kb')) return { kind: 'model' };
      if (!state.retrieved) return { kind: 'retrieve' };
      const hasNothingToGoOn =
        !hasPassages && !state.started?.history.citable && tools.every((tool) => SEARCH_TOOLS.includes(tool));
      return hasNothingToGoOn ? refuse(state, skill, 'no_evidence') : { kind: 'model' };
    }

    if (last.calls.length > 0) return { kind: 'model' };
    if (last.event.declined) return refuse(state, skill, hasPassages ? 'declined' : 'no_evidence');
    if (last.rejection) {
      if (last.rejection.codes.includes('no_evidence')) return refuse(state, skill, 'no_evidence');
      const rejections = state.entries.filter((entry) => entry.kind === 'reply' && entry.rejection).length;
      return rejections > skill.manifest.budgets.corrections
        ? refuse(state, skill, 'validation_failed')
        : { kind: 'model' };
    }
    return { kind: 'end', ending: answer(state, last) };
  },
};
