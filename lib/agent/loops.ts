import { canonicalJson } from '@/lib/policy/canonical';
import type { Call, RunState } from './state';

const MAX_PERIOD = 3;

/** Equal for calls that differ only in the order of keys or in white space. */
export function signatureOf({ tool, proposed }: Pick<Call, 'tool' | 'proposed'>): string {
  try {
    return `${tool} ${canonicalJson(JSON.parse(proposed))}`;
  } catch {
    return `${tool} ${proposed}`;
  }
}

/** The earlier call that makes a model's call pointless. A failure may be tried again, and so may a read after a write. */
export function duplicateOf(state: RunState, call: Call): Call | undefined {
  const earlier = state.calls.slice(0, state.calls.indexOf(call));
  const lastWrite = earlier.findLastIndex(({ result }) => result?.writes && result.status === 'completed');
  return earlier.find(
    (other, index) =>
      other.tool === call.tool &&
      other.result?.status !== 'failed' &&
      other.result?.status !== 'skipped' &&
      (other.effect !== 'read' || index > lastWrite) &&
      signatureOf(other) === signatureOf(call),
  );
}

/** The calls of one model reply. */
export type Round = Pick<Call, 'tool' | 'proposed' | 'result'>[];

/** Describes the loop that the latest rounds are in, or returns null. */
export function findLoop(rounds: Round[]): string | null {
  if (rounds.length < 3) return null;
  if (rounds.slice(-3).every((round) => round.every(({ result }) => result?.status !== 'completed'))) {
    return 'No call has succeeded for three rounds.';
  }
  const signatures = rounds.slice(-2 * MAX_PERIOD).map((round) => round.map(signatureOf).sort().join('\n'));
  for (let period = 1; period <= MAX_PERIOD; period++) {
    const length = Math.max(3, 2 * period);
    const recent = signatures.slice(-length);
    if (recent.length === length && recent.every((signature, index) => signature === recent[index % period])) {
      return period === 1
        ? 'The same calls were made three times.'
        : `The same ${period} rounds of calls were repeated.`;
    }
  }
  return null;
}
