import { answer, failure } from '@/lib/agent/endings';
import type { Planner } from '@/lib/agent/step';
import { relay } from './relay';

/**
 * The `supervisor` runtime: one model call chooses a specialist, whose reply goes to the customer unchanged. When the
 * model chooses none that can run, the first specialist in the skill's tools gets the message.
 */
export const supervisorPlanner: Planner = {
  plan(state, { manifest }) {
    const answered = state.calls.filter(({ outcome }) => outcome);
    const last = answered.pop();
    const before = answered.flatMap(({ outcome }) => outcome ?? []);
    const ending = last && relay(last, before);
    if (ending) return { kind: 'end', ending };

    const first = manifest.tools.find((tool) => state.started?.tools[tool]);
    if (!first || state.events.some(({ type }) => type === 'tool.proposed')) {
      const error = { layer: 'tool', code: 'no_specialist', message: 'No specialist could take the message.' } as const;
      return { kind: 'end', ending: failure(state, 'handed_off', error) };
    }

    const reply = state.entries.at(-1);
    if (reply?.kind !== 'reply') return { kind: 'model' };
    // A greeting, or a question about what the customer means. It has passed the validators.
    if (reply.calls.length === 0 && !reply.event.declined && !reply.rejection) {
      return { kind: 'end', ending: answer(state, reply) };
    }
    return { kind: 'propose', tool: first, arguments: { message: state.created.payload?.message } };
  },
};
