import type { RunEvent, Usage } from '@/lib/protocol/events';
import type { Outcome, Passage, StopReason } from '@/lib/protocol/run';
import type { Principal } from '@/lib/protocol/scopes';
import type { SkillVersion } from '@/lib/protocol/skill';

export interface SandboxOptions {
  /** Any version, published or not. */
  skill: SkillVersion;
  /** The default is a visitor. */
  principal?: Principal;
  /** Stands in for retrieval, up front and in `search_kb`. */
  passages?: Passage[];
  /** A recorded result for a call. Without one, a read really runs and a write is simulated. */
  toolResult?(tool: string, input: unknown): { result: unknown; notice?: string } | undefined;
  /** How every approval is decided. The default is `approve`. */
  approvals?: 'approve' | 'reject';
  signal?: AbortSignal;
}

export interface SandboxTurn {
  /** The run's events, followed by those of its child runs. */
  events: RunEvent[];
  outcome: Outcome | null;
  stopReason: StopReason;
  usage: Usage;
}

/** A conversation on the real loop whose log is in memory and whose writes change nothing. */
export interface Sandbox {
  send(request: { message?: string; input?: unknown }): Promise<SandboxTurn>;
}
