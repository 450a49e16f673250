import type { NewEvent } from '@/lib/protocol/events';
import type { Outcome, RunError, StopReason } from '@/lib/protocol/run';
import { fixedMessages } from './messages';
import { citationOf } from './reply';
import { type Call, idWithin, openCalls, passagesOf, type Reply, type RunState, resultsOf } from './state';
import type { Ending } from './step';

/** The fields that tie an event to its call. */
export const about = (call: Call) => ({ iteration: call.iteration, tool_call_id: call.id, tool: call.tool });

export const unknownOutcome = (call: Call, code: string): NewEvent => ({
  type: 'tool.unknown',
  ...about(call),
  error: { layer: 'tool', code, message: 'It is not known whether this action took effect. A person must check.' },
  payload: {},
});

/** Ends every open call without running it. A write that was already sent elsewhere has an unknown outcome. */
const abandonCalls = (state: RunState): NewEvent[] =>
  openCalls(state).map((call) =>
    call.phase === 'started' && (call.effect === 'external' || call.effect === 'idempotent')
      ? unknownOutcome(call, 'abandoned')
      : { type: 'tool.skipped', ...about(call), reason: 'run_ended', payload: {} },
  );

/** What was done or refused, where the text leaves it out: a customer learns of an action from code if need be. */
function unreportedNotices(state: RunState, text: string): string[] {
  const notices = resultsOf(state).flatMap(({ writes, notice }) => (writes && notice ? [notice] : []));
  return [...new Set(notices)].filter((notice) => !text.includes(notice.match(/[A-Z]+-\d+/)?.[0] ?? notice));
}

/** A reply that has passed the validators, with what it cites. */
export function answer(state: RunState, { event }: Reply): Ending {
  const { text = '', earlier_citations: earlier = [] } = event.payload ?? {};
  const citable = [...passagesOf(state).map(citationOf), ...earlier];
  const citations = event.cited.flatMap((n) => citable.find((citation) => citation.n === n) ?? []);
  return { stopReason: 'completed', kind: 'answered', text: text.trim(), citations };
}

export function refusal(state: RunState, stopReason: StopReason): Ending {
  // After an action, "I couldn't find that" would mislead: its notice is the answer.
  if (unreportedNotices(state, '').length > 0) return { stopReason, kind: 'answered', text: '' };
  return { stopReason, kind: 'refused', text: fixedMessages[state.language].refusal };
}

export const failure = (state: RunState, stopReason: StopReason, error: RunError): Ending => ({
  stopReason,
  kind: 'handed_off',
  text: fixedMessages[state.language][stopReason === 'outcome_unknown' ? 'unknown' : 'failure'],
  error,
});

export function artifact(state: RunState, offset: number, file: { name: string; mediaType: string; content?: string }) {
  const id = idWithin(state, 'art', state.artifactIds.length + offset + 1);
  return {
    type: 'artifact.created',
    artifact_ids: [id],
    name: file.name,
    media_type: file.mediaType,
    payload: { content: file.content },
  } satisfies NewEvent;
}

const turnCompleted = ({ iteration, usage }: RunState): NewEvent => ({
  type: 'turn.completed',
  iteration,
  usage,
  payload: {},
});

export const cancelEvents = (state: RunState, reason: 'cancelled' | 'erased'): NewEvent[] => [
  ...abandonCalls(state),
  {
    type: 'run.cancelled',
    stop_reason: reason,
    kind: null,
    needs_human: false,
    artifact_ids: state.artifactIds,
    payload: { outcome: null },
  },
];

function outcomeOf(state: RunState, ending: Ending, handOverNotice: string): Outcome {
  const { text, citations = [] } = ending;
  const needsHuman = ending.kind === 'handed_off' || state.handOver !== undefined;
  const kind = needsHuman && ending.kind === 'refused' ? 'handed_off' : ending.kind;
  if (state.silenced) {
    // The agent says no more, but the customer still needs the number of a ticket that staff have approved.
    const done = resultsOf(state).flatMap(
      ({ writes, status, notice }) => (writes && status === 'completed' && notice) || [],
    );
    return { kind: 'handed_off', text: done.join('\n\n'), citations: [], needs_human: true };
  }
  // A refusal offers a person, which makes no sense when one is already coming.
  const said = kind === ending.kind ? text : '';
  const parts = [
    said,
    ...unreportedNotices(state, said),
    needsHuman && !said.includes(handOverNotice) ? handOverNotice : '',
  ];
  return { kind, text: parts.filter(Boolean).join('\n\n'), citations, needs_human: needsHuman };
}

/** The events that close a run, the terminal one last. */
export function endingEvents(state: RunState, ending: Ending, handOverNotice: string): NewEvent[] {
  const outcome = outcomeOf(state, ending, handOverNotice);
  const saved = artifact(state, 0, { name: 'answer.json', mediaType: 'application/json' });
  const isNewHandOver = outcome.needs_human && !state.handOver && !state.silenced;
  const terminal = {
    stop_reason: ending.stopReason,
    kind: outcome.kind,
    needs_human: outcome.needs_human,
    artifact_ids: [...state.artifactIds, ...saved.artifact_ids],
    payload: { outcome },
  };
  return [
    ...abandonCalls(state),
    ...(isNewHandOver
      ? [{ type: 'handoff.requested', reason: ending.error ? 'failure' : 'refusal', payload: {} } as const]
      : []),
    saved,
    turnCompleted(state),
    ending.error ? { type: 'run.failed', ...terminal, error: ending.error } : { type: 'run.completed', ...terminal },
  ];
}
