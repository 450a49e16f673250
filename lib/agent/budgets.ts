import type { Spending } from '@/lib/protocol/events';
import type { StopReason } from '@/lib/protocol/run';
import type { Budgets } from '@/lib/protocol/skill';
import type { RunState } from './state';

export interface Limit {
  stop_reason: StopReason;
  detail: string;
}

const reasons = {
  steps: 'max_steps',
  tool_calls: 'max_tool_calls',
  tokens: 'max_tokens',
  cost_usd: 'max_cost',
  seconds: 'deadline',
} as const satisfies Record<keyof Spending, StopReason>;

/** What the run and its finished children have used. */
export function spentBy(state: RunState): Spending {
  const spent = {
    steps: state.iteration,
    tool_calls: 0,
    tokens: state.usage.input_tokens + state.usage.output_tokens,
    cost_usd: state.usage.cost_usd,
    seconds: state.workedMs / 1000,
  };
  for (const call of state.calls) {
    spent.steps += call.child?.steps ?? 0;
    spent.tool_calls += (call.phase === 'proposed' ? 0 : 1) + (call.child?.tool_calls ?? 0);
  }
  return spent;
}

/** What the run may still use. A child never has more than its parent had left. */
export function allowanceOf(state: RunState, budgets: Budgets): Spending {
  const left = spentBy(state);
  for (const measure of Object.keys(reasons) as (keyof Spending)[]) {
    left[measure] = Math.min(budgets[measure], state.created.parent?.allowance[measure] ?? Infinity) - left[measure];
  }
  return left;
}

export const limitOn = (measure: keyof Spending): Limit => ({
  stop_reason: reasons[measure],
  detail: `The budget for ${measure} is used up.`,
});

/** The first of the given budgets that is used up. */
export function exhausted(state: RunState, budgets: Budgets, measures: (keyof Spending)[]): Limit | undefined {
  const left = allowanceOf(state, budgets);
  const measure = measures.find((name) => left[name] <= 0);
  return measure && limitOn(measure);
}
