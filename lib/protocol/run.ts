import { z } from 'zod';

export const language = z.enum(['en', 'zh']);
export type Language = z.infer<typeof language>;

export const runStatus = z.enum([
  'created',
  'planning',
  'validating',
  'waiting',
  'executing',
  'responding',
  'succeeded',
  'failed',
  'cancelled',
]);
export type RunStatus = z.infer<typeof runStatus>;

export const channel = z.enum(['web', 'api', 'mcp', 'console', 'sandbox']);
export type Channel = z.infer<typeof channel>;

/** Why the model stopped writing. */
export const finishReason = z.enum(['stop', 'tool_calls', 'length', 'content_filter', 'other']);
export type FinishReason = z.infer<typeof finishReason>;

/** Why the run ended. */
export const stopReason = z.enum([
  'completed',
  'no_evidence',
  'declined',
  'validation_failed',
  'handed_off',
  'taken_over',
  'max_steps',
  'max_tool_calls',
  'max_tokens',
  'max_cost',
  'deadline',
  'loop_detected',
  'stop_policy',
  'model_error',
  'model_timeout',
  'outcome_unknown',
  'cancelled',
  'erased',
  'crashed',
  'internal_error',
]);
export type StopReason = z.infer<typeof stopReason>;

/** A chunk of an article, as retrieval found it. `chunk_id` stays the same for as long as the text does. */
export const passage = z.object({
  chunk_id: z.string(),
  document_id: z.string(),
  revision: z.number(),
  title: z.string(),
  /** The heading path, such as `Returns › Damaged goods`; empty at the top of an article. */
  heading: z.string(),
  text: z.string(),
  score: z.number(),
});
export type Passage = z.infer<typeof passage>;

/** A passage that the model has been given. It cites it as `[n]`; `n` counts from 1 within the conversation. */
export const numberedPassage = passage.extend({ n: z.number() });
export type NumberedPassage = z.infer<typeof numberedPassage>;

/** The evidence gate's decision: `answerable` is `score >= threshold`. */
export const gate = z.object({
  mode: z.enum(['keyword', 'hybrid']),
  score: z.number(),
  threshold: z.number(),
  answerable: z.boolean(),
});
export type Gate = z.infer<typeof gate>;

export const citation = z.object({
  n: z.number(),
  document_id: z.string(),
  title: z.string(),
  excerpt: z.string(),
  chunk_id: z.string(),
  revision: z.number(),
});
export type Citation = z.infer<typeof citation>;

export const outcomeKind = z.enum(['answered', 'refused', 'handed_off']);

/** `text` is empty when a person has the conversation and the agent stays silent. */
export const outcome = z.object({
  kind: outcomeKind,
  text: z.string(),
  citations: z.array(citation),
  needs_human: z.boolean(),
});
export type Outcome = z.infer<typeof outcome>;

/** `message` is fixed text of ours. What a provider or tool said goes in the event's erasable payload. */
export const runError = z.object({
  layer: z.enum(['model', 'tool', 'retrieval', 'policy', 'validation', 'budget', 'hook', 'runtime']),
  code: z.string(),
  message: z.string(),
});
export type RunError = z.infer<typeof runError>;

/**
 * What a tool does to the world, which decides what happens after a crash.
 * `read` runs again. `local` writes our database in the transaction that records it. `idempotent` writes elsewhere
 * and is sent again with the same key. `external` writes elsewhere and is never retried. `skill` runs a child run.
 */
export const toolEffect = z.enum(['read', 'local', 'idempotent', 'external', 'skill']);
export type ToolEffect = z.infer<typeof toolEffect>;

export const handOverReason = z.enum([
  'requested',
  'complaint',
  'compensation',
  'legal',
  'phrase',
  'refusal',
  'failure',
]);
export type HandOverReason = z.infer<typeof handOverReason>;

export const memory = z.object({
  summary: z.string().nullable(),
  /** The summary covers every turn up to this one, so the history starts after it. */
  through_turn: z.number(),
  facts: z.array(z.string()),
});
export type Memory = z.infer<typeof memory>;
