import type { z } from 'zod';
import { type Model, ModelError, type ModelReply } from '@/lib/agent/model';
import { askForObject } from '@/lib/models/ask';
import { spendingOf } from '@/lib/models/spending';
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
  const onReply = (reply: ModelReply, replying: Model) => limits.recordSpending(spendingOf(reply, replying));
  const signal = AbortSignal.any([question.signal, AbortSignal.timeout(180_000)]);
  try {
    return await askForObject(model, { ...question, prompt: JSON.stringify(question.data), signal, onReply });
  } catch (error) {
    question.signal.throwIfAborted();
    if (error instanceof ModelError || signal.aborted) return null;
    throw error;
  }
}
