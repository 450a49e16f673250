import type { z } from 'zod';
import { type Model, ModelError, type ModelReply } from '@/lib/agent/model';
import { askForObject } from '@/lib/models/ask';
import type { Lab } from './lab';

interface Question<Schema> {
  system: string;
  /** Sent as JSON, which keeps what customers and articles say apart from the instructions. */
  data: unknown;
  schema: Schema;
  signal: AbortSignal;
}

/** Asks a model for one object, within the spending cap. Null when it may not be used or gives no usable answer. */
export async function consult<Schema extends z.ZodType>({ limits }: Lab, model: Model, question: Question<Schema>) {
  if (!limits.mayUseModel()) return null;
  const onReply = ({ usage }: ModelReply, { price }: Model) => {
    const { inputTokens = 0, outputTokens = 0 } = usage ?? {};
    const cost = (inputTokens * (price?.input ?? 0) + outputTokens * (price?.output ?? 0)) / 1e6;
    limits.recordSpending({ input_tokens: inputTokens, output_tokens: outputTokens, cost_usd: cost });
  };
  const signal = AbortSignal.any([question.signal, AbortSignal.timeout(180_000)]);
  try {
    return await askForObject(model, { ...question, prompt: JSON.stringify(question.data), signal, onReply });
  } catch (error) {
    question.signal.throwIfAborted();
    if (error instanceof ModelError || signal.aborted) return null;
    throw error;
  }
}
