import type { Message, ModelReply, ModelRequest } from '@/lib/agent/model';
import type { RunState } from '@/lib/agent/state';
import type { NewEvent } from '@/lib/protocol/events';

type Maybe<Result> = Result | undefined | Promise<Result | undefined>;

export interface HookCall {
  tool: string;
  input: unknown;
}

/**
 * A developer's code around the model and tools. What a hook returns is recorded as `hook.applied`, and replay does
 * not call it again. A hook can run twice for one step after a crash. One that throws counts as stopping or denying.
 */
export interface Hook {
  name: string;
  /** Pure, as replay calls it too. It must keep each call with its result. */
  transformContext?(messages: Message[], state: RunState): Message[];
  beforeModel?(request: ModelRequest, state: RunState): Maybe<{ stop: string }>;
  /** While any hook has this, a reply is shown only after it has returned. */
  afterModel?(reply: ModelReply, state: RunState): Maybe<{ stop: string }>;
  /** It can only narrow what the policy allows. */
  beforeTool?(call: HookCall, state: RunState): Maybe<{ deny: string }>;
  /** Replaces the result that is recorded and given to the model. For a `local` tool it runs inside the transaction. */
  afterTool?(call: HookCall & { result: unknown }, state: RunState): Maybe<{ result: unknown }>;
}

/** Asks the hooks in order, until one answers. */
export async function askHooks<Result>(
  hooks: Hook[],
  point: Exclude<keyof Hook, 'name' | 'transformContext'>,
  ask: (hook: Hook) => Maybe<Result>,
  ifThrown: Result,
): Promise<{ result: Result; event: NewEvent } | undefined> {
  for (const hook of hooks) {
    const result = await (async () => ask(hook))().catch(() => ifThrown);
    if (result) return { result, event: { type: 'hook.applied', hook: hook.name, point, payload: { result } } };
  }
  return undefined;
}
