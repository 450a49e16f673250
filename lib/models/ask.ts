import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type Message, type Model, ModelError, type ModelReply, type ModelRequest } from '@/lib/agent/model';
import { describeIssues } from '@/lib/protocol/errors';

const ATTEMPTS = 3;
const MAX_WAIT_MS = 20_000;
const TIMEOUT_MS = 180_000;

interface Question {
  system: string;
  prompt: string;
  /** Without one, the whole question may take three minutes. */
  signal?: AbortSignal;
  /** Told of every reply, corrections included, so that the caller can count what was spent. */
  onReply?: (reply: ModelReply, model: Model) => void;
}

/** One question outside any run, such as a summary. It retries, then falls back, then throws a `ModelError`. */
export async function askForText(model: Model, question: Question): Promise<string> {
  return send(model, [{ role: 'user', text: question.prompt }], withSignal(question));
}

/**
 * The same, for an answer that fits a schema. The schema goes in the prompt because many providers have no JSON Schema
 * mode, and a model that misses it is told once what was wrong.
 */
export async function askForObject<Schema extends z.ZodType>(
  model: Model,
  { schema, ...given }: Question & { schema: Schema },
): Promise<z.output<Schema>> {
  const format = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }));
  const system = `${given.system}\n\nReply with one JSON object and nothing else. It must fit this JSON Schema:\n${format}`;
  const question = withSignal({ ...given, system });
  const messages: Message[] = [{ role: 'user', text: given.prompt }];
  for (let corrected = false; ; corrected = true) {
    const text = await send(model, messages, question);
    const parsed = schema.safeParse(objectIn(text));
    if (parsed.success) return parsed.data;
    const fault = describeIssues(parsed.error);
    if (corrected) throw new ModelError('bad_reply', `The model's reply did not fit the format. ${fault}`, false);
    messages.push(
      { role: 'assistant', text, calls: [] },
      { role: 'user', text: `That does not fit the schema. ${fault}` },
    );
  }
}

const withSignal = (question: Question) => ({
  ...question,
  signal: question.signal ?? AbortSignal.timeout(TIMEOUT_MS),
});

async function send(model: Model, messages: Message[], question: Question & { signal: AbortSignal }): Promise<string> {
  const { system, signal, onReply } = question;
  const request: ModelRequest = { system, messages: [...messages], tools: [] };
  for (let attempt = 1; ; attempt++) {
    try {
      const reply = await model.generate(request, { signal });
      onReply?.(reply, model);
      return reply.text;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const wait = error.retryAfterMs ?? 250 * 2 ** attempt;
      if (error.retryable && attempt < ATTEMPTS && wait <= MAX_WAIT_MS) await sleep(wait, undefined, { signal });
      else if (model.fallback) return send(model.fallback, messages, question);
      else throw error;
    }
  }
}

/** Models put code fences and remarks around their JSON. */
function objectIn(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}
