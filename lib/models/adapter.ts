import type { LanguageModelV3, LanguageModelV3StreamPart, LanguageModelV3Usage } from '@ai-sdk/provider';
import { type Model, ModelError, type ModelReply } from '@/lib/agent/model';
import type { FinishReason } from '@/lib/protocol/run';
import type { Connection } from './connection';
import { modelErrorOf } from './failures';
import { promptOf, type ReasoningRule } from './prompt';
import { loadProvider } from './providers';
import { createThinkingFilter } from './thinking';

const FINISH_REASONS: Record<string, FinishReason> = {
  stop: 'stop',
  length: 'length',
  'tool-calls': 'tool_calls',
  'content-filter': 'content_filter',
};

/** A model behind a provider. One call is one request: retries belong to the loop, where each is an event. */
export function createModel(connection: Connection, fallback?: Model): Model {
  let provider: LanguageModelV3 | undefined;
  let rule: ReasoningRule = connection.provider === 'deepseek' ? 'demands' : 'accepts';
  // OpenAI would otherwise keep each conversation, where erasure cannot reach it, and hold schemas to its strict subset.
  const isOpenAi = connection.provider === 'openai';
  const providerOptions = isOpenAi ? { openai: { store: false } } : undefined;
  const strict = isOpenAi ? false : undefined;

  return {
    id: connection.model,
    price: connection.price,
    fallback,
    async generate(request, { signal, onText }) {
      const ruleUsed = rule;
      try {
        provider ??= (await loadProvider(connection)).chat();
        const { stream, response } = await provider.doStream({
          prompt: promptOf(request, ruleUsed),
          tools: request.tools.map(({ name, description, parameters }) => ({
            type: 'function',
            name,
            description,
            inputSchema: parameters,
            strict,
          })),
          providerOptions,
          abortSignal: signal,
        });
        if (response?.headers?.['content-type']?.includes('html')) {
          await stream.cancel();
          throw new ModelError('not_a_model', 'The address serves a web page. A base URL usually ends in /v1.', false);
        }
        return await readReply(stream, onText);
      } catch (error) {
        signal.throwIfAborted();
        const failure = modelErrorOf(error, connection);
        if (ruleUsed !== 'accepts' || failure.code !== 'request_refused') throw failure;
        if (!failure.message.includes('reasoning_content')) throw failure;
        rule = /missing|must be passed|required/i.test(failure.message) ? 'demands' : 'refuses';
        throw new ModelError(failure.code, failure.message, true, 0);
      }
    },
  };
}

async function readReply(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  onText?: (delta: string) => void,
): Promise<ModelReply> {
  const reader = stream.getReader();
  const thinking = createThinkingFilter();
  const calls: ModelReply['calls'] = [];
  let text = '';
  let reasoning = '';
  let ending: Extract<LanguageModelV3StreamPart, { type: 'finish' }> | undefined;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const part = next.value;
      if (part.type === 'text-delta') {
        const delta = thinking.push(part.delta);
        text += delta;
        if (delta) onText?.(delta);
      } else if (part.type === 'reasoning-delta') reasoning += part.delta;
      else if (part.type === 'tool-call') calls.push({ name: part.toolName, arguments: part.input });
      else if (part.type === 'finish') ending = part;
      else if (part.type === 'error') throw part.error;
    }
  } catch (error) {
    reader.cancel().catch(() => {});
    throw error;
  }

  const finishReason = FINISH_REASONS[ending?.finishReason.unified ?? ''];
  const raw = ending?.finishReason.raw;
  // DeepSeek and OpenRouter end a stream in these ways when they fail part-way.
  if (!ending || (!finishReason && (!raw || /error|insufficient_system_resource/.test(raw)))) {
    throw new ModelError('stream_broken', 'The reply broke off before its end.', true);
  }
  return {
    text,
    reasoning: reasoning + thinking.reasoning() || undefined,
    calls,
    finishReason: finishReason ?? 'other',
    usage: usageOf(ending.usage),
  };
}

function usageOf({ inputTokens, outputTokens, raw }: LanguageModelV3Usage): ModelReply['usage'] {
  if (!inputTokens.total) return null;
  // xAI bills reasoning but counts it only in the total.
  const beyondInput = Number(raw?.total_tokens ?? 0) - inputTokens.total;
  return { inputTokens: inputTokens.total, outputTokens: Math.max(outputTokens.total ?? 0, beyondInput) };
}
