import { z } from 'zod';
import type { Db } from '@/db/client';
import type { ToolSpec } from '@/lib/agent/model';
import { digestOf } from '@/lib/platform/digest';
import type { ToolPolicy } from '@/lib/policy/decide';
import type { Gate, Language, Passage, ToolEffect } from '@/lib/protocol/run';
import type { Principal } from '@/lib/protocol/scopes';
import type { SkillVersion } from '@/lib/protocol/skill';

export interface ToolContext {
  /** Who the run is for. It comes from the server, never from the model. */
  principal: Principal;
  skill: SkillVersion;
  runId: string;
  conversationId: string;
  language: Language;
  /** The input of a run whose skill has an input schema. */
  input: unknown;
  /** The same on every attempt of this call. */
  idempotencyKey: string;
  signal: AbortSignal;
  /** For a `local` tool, the transaction that also records its result. Use no other handle, and no network. */
  db: Db;
}

export interface Retrieval {
  gate: Gate | null;
  /** The ranking before the gate, best first. */
  hits: Passage[];
  /** The hits that may reach the model. */
  passages: Passage[];
}

export interface ToolOutput {
  /** JSON for the model. */
  result: unknown;
  /** A sentence for the customer, in their language, that says what was done. */
  notice?: string;
  /** Passages that become citable evidence. */
  retrieval?: Retrieval;
  artifacts?: { name: string; mediaType: string; content: string }[];
}

export interface ToolDefinition<Arguments> extends ToolPolicy<Arguments> {
  description: string;
  input: z.ZodType<Arguments>;
  /** The JSON Schema that the model sees, where it is not that of `input`. */
  parameters?: Record<string, unknown>;
  effect: ToolEffect;
  /** The default is 30 seconds. */
  timeoutMs?: number;
  /** Anything else, such as an address, whose change must void pending approvals. */
  revision?: string;
  /** Fills in arguments that the server decides, such as the customer's id. Staff approve what it returns. */
  bind?(input: Arguments, principal: Principal): Arguments;
  run(input: Arguments, context: ToolContext): Promise<ToolOutput>;
  /** What a write answers in an evaluation, where it must change nothing. */
  simulate?(input: Arguments, context: ToolContext): ToolOutput | Promise<ToolOutput>;
}

export interface Tool extends ToolDefinition<unknown> {
  spec: ToolSpec;
  version: string;
}

/**
 * A failure that is known to have changed nothing. The model is told its message. Any other error from a tool that
 * writes elsewhere leaves the outcome unknown.
 */
export class ToolError extends Error {}

export function defineTool<Arguments>(definition: ToolDefinition<Arguments>): Tool {
  const { name, description, scope, effect, revision } = definition;
  const { $schema, ...parameters } = definition.parameters ?? z.toJSONSchema(definition.input, { io: 'input' });
  const spec = { name, description, parameters };
  return { ...definition, spec, version: digestOf([spec, scope, effect, revision]).slice(0, 12) };
}
