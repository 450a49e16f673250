import type { Planner } from '@/lib/agent/step';
import { screenDiff } from './review';

export const REVIEW_TOOL = 'review_diff';

/** Whatever the input's shape, no string in it keeps a secret. */
const screened = (input: unknown): unknown =>
  JSON.parse(JSON.stringify(input), (_key, value) => (typeof value === 'string' ? screenDiff(value) : value));

/** The `review` runtime: one call of the review tool, whose summary is the answer. */
export const reviewPlanner: Planner = {
  admit: ({ message, input }) => ({
    message: screenDiff(message),
    input: input === undefined ? input : screened(input),
  }),

  plan({ calls: [call] }) {
    if (!call) return { kind: 'propose', tool: REVIEW_TOOL, arguments: {} };
    if (call.result?.status === 'completed') {
      const { summary } = call.result.result as { summary: string };
      return { kind: 'end', ending: { stopReason: 'completed', kind: 'answered', text: summary } };
    }
    const message = 'The diff was not reviewed.';
    const denied = call.result?.status === 'denied';
    return {
      kind: 'end',
      ending: {
        stopReason: denied ? 'stop_policy' : 'internal_error',
        kind: 'refused',
        text: `${message} ${String(call.result?.result)}`,
        error: { layer: denied ? 'policy' : 'tool', code: 'not_reviewed', message },
      },
    };
  },
};
