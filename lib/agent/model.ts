import type { FinishReason, Gate, Language, NumberedPassage } from '@/lib/protocol/run';

/** A tool as the model sees it. `parameters` is a JSON Schema. */
export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export type Message =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; reasoning?: string; calls: { id: string; name: string; arguments: string }[] }
  | { role: 'tool'; id: string; name: string; text: string };

/** How a proposed call ended. */
export interface CallResult {
  tool: string;
  arguments: unknown;
  status: 'completed' | 'failed' | 'denied' | 'skipped' | 'unknown';
  /** Whether the tool changes anything. */
  writes: boolean;
  /** The tool's output when it completed; otherwise a sentence that says why it did not. */
  result: unknown;
  /** A sentence of ours that tells the customer what happened, in their language. */
  notice?: string;
}

/** What is known at this point of the conversation, as data. Validators and the quoting model read this. */
export interface Situation {
  language: Language;
  /** The customer's latest message. */
  message: string;
  /** Earlier messages, oldest first. */
  history: { role: 'user' | 'assistant'; text: string }[];
  /** The gate's latest decision in this turn. */
  gate: Gate | null;
  /** This turn's passages, best first. */
  passages: NumberedPassage[];
  /** Passages of earlier turns whose article is unchanged. They can still be cited. */
  earlierPassages: NumberedPassage[];
  /** This turn's calls, in order. */
  results: CallResult[];
  earlierResults: CallResult[];
  /** The skill's instructions. */
  instructions: string;
  /** Long-term facts and the summary. Like the customer's own words, they are never evidence of policy. */
  remembered: string[];
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  /** Set by the agent loop. One-off requests, such as a judge's, have none. */
  situation?: Situation;
}

export interface ModelReply {
  text: string;
  reasoning?: string;
  /** `arguments` is the JSON text as the model wrote it, which may be malformed. */
  calls: { name: string; arguments: string }[];
  finishReason: FinishReason;
  /** Null when the provider reports none; the loop then estimates it. */
  usage: { inputTokens: number; outputTokens: number } | null;
}

export interface Model {
  id: string;
  /** Dollars for a million tokens. */
  price?: { input: number; output: number };
  /** Takes over when this model has failed for good. */
  fallback?: Model;
  /** Makes one attempt. It throws a `ModelError`, or the signal's reason. */
  generate(
    request: ModelRequest,
    options: { signal: AbortSignal; onText?: (delta: string) => void },
  ): Promise<ModelReply>;
}

/** Its message is stored and shown to staff, so it holds no key. */
export class ModelError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly retryable: boolean,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** The structured ending: a model calls this when the evidence does not hold the answer. It is never executed. */
export const declineTool: ToolSpec = {
  name: 'decline',
  description: 'End your turn without an answer, because neither the passages nor the tool results contain it.',
  parameters: { type: 'object', properties: {}, additionalProperties: false },
};
