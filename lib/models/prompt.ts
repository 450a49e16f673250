import type { LanguageModelV3Message, LanguageModelV3Prompt } from '@ai-sdk/provider';
import type { Message, ModelRequest } from '@/lib/agent/model';

/**
 * What a provider does with a model's earlier reasoning. Most ignore it and some refuse it. DeepSeek demands the
 * field on every message with a tool call, even on one that another model wrote.
 */
export type ReasoningRule = 'accepts' | 'demands' | 'refuses';

export function promptOf({ system, messages }: ModelRequest, rule: ReasoningRule): LanguageModelV3Prompt {
  const prompt = messages.map((message) => messageOf(message, rule));
  return system ? [{ role: 'system', content: system }, ...prompt] : prompt;
}

function messageOf(message: Message, rule: ReasoningRule): LanguageModelV3Message {
  // Clipping can split a surrogate pair, and providers refuse the half.
  const text = message.text.toWellFormed();
  if (message.role === 'user') return { role: 'user', content: [{ type: 'text', text }] };
  if (message.role === 'tool') {
    const result = { toolCallId: message.id, toolName: nameOf(message.name) };
    return { role: 'tool', content: [{ type: 'tool-result', ...result, output: { type: 'text', value: text } }] };
  }
  const { reasoning, calls } = message;
  const lacksReasoning = rule === 'demands' && !reasoning && calls.length > 0;
  return {
    role: 'assistant',
    content: [
      ...(reasoning && rule !== 'refuses' ? [{ type: 'reasoning' as const, text: reasoning }] : []),
      // An empty reply is refused in a history.
      ...(text || calls.length === 0 ? [{ type: 'text' as const, text: text || '(no reply)' }] : []),
      ...calls.map((call) => ({
        type: 'tool-call' as const,
        toolCallId: call.id,
        toolName: nameOf(call.name),
        input: inputOf(call.arguments),
      })),
    ],
    providerOptions: lacksReasoning ? { openaiCompatible: { reasoning_content: '' } } : undefined,
  };
}

/** A model may invent a tool name, or write arguments, that its own provider then refuses in the history. */
function nameOf(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}

function inputOf(text: string): object {
  try {
    const input: unknown = JSON.parse(text);
    return typeof input === 'object' && input !== null && !Array.isArray(input) ? input : {};
  } catch {
    return {};
  }
}
