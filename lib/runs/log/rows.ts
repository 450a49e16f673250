import { isWaiting, type RunState, statusOf } from '@/lib/agent/state';
import type { RunEvent } from '@/lib/protocol/events';

/** An event as a row of `events`. */
export const eventRow = (runId: string, { seq, type, at, payload, ...envelope }: RunEvent) => ({
  run_id: runId,
  seq,
  type,
  at,
  envelope,
  payload,
});

/** The SQL that reads the events aliased `e` as one JSON value, for `eventsFrom`. */
export const EVENTS_JSON = `coalesce(json_agg(
  json_build_array(e.seq, e.type, (extract(epoch from e.at) * 1000)::int8, e.envelope, e.payload) order by e.seq), '[]')`;

export type StoredEvent = [seq: number, type: string, at: number, envelope: object, payload: object | null];

export const eventsFrom = (stored: StoredEvent[]) =>
  stored.map(
    ([seq, type, at, envelope, payload]) =>
      ({ seq, at: new Date(at).toISOString(), type, ...envelope, payload }) as RunEvent,
  );

/** The columns of `runs` that derive from the log. */
export function runRow(state: RunState) {
  const { ended, usage, created } = state;
  return {
    seq: state.events.length,
    status: statusOf(state),
    // A child run is driven by its parent, so it is never due by itself.
    due: !ended && !created.parent && !isWaiting(state),
    stop_reason: ended?.stop_reason,
    kind: ended?.kind,
    needs_human: ended?.needs_human ?? false,
    finished_at: ended?.at,
    ...usage,
  };
}

/** The rows of `approvals` that these events add. */
export const requestedApprovals = (runId: string, events: RunEvent[]) =>
  events.flatMap((event) => {
    if (event.type !== 'approval.requested') return [];
    const { approval_id: id, tool_call_id, tool, digest, reason, at, expires_at, payload } = event;
    return [{ id, run_id: runId, tool_call_id, tool, arguments: payload?.arguments, digest, reason, at, expires_at }];
  });

const DECIDED = { approve: 'approved', reject: 'rejected', expire: 'expired' } as const;

/** The rows of `approvals` that these events close. A call that is skipped while it waits cancels its approval. */
export function closedApprovals(state: RunState, events: RunEvent[]) {
  const runId = state.created.run_id;
  return events.flatMap((event): object[] => {
    if (event.type === 'approval.resolved') {
      const { approval_id: id, decision, decided_by, at, payload } = event;
      return [{ id, run_id: runId, status: DECIDED[decision], decided_by, note: payload?.note, at }];
    }
    const approval = event.type === 'tool.skipped' && state.calls.find(({ id }) => id === event.tool_call_id)?.approval;
    return approval ? [{ id: approval.id, run_id: runId, status: 'cancelled', at: event.at }] : [];
  });
}
