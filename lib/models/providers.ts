import type { Connection } from './connection';
import { createFetch } from './transport';

/** A provider's package is loaded on its first call, so that starting with no model costs nothing. */
export async function loadProvider({ provider, baseUrl, model, apiKey, dispatcher }: Connection) {
  const options = { baseURL: baseUrl, apiKey: apiKey(), fetch: createFetch(await dispatcher()) };
  if (provider === 'openai') {
    const { createOpenAI } = await import('@ai-sdk/openai');
    // Without a key of ours the package would read one from the environment.
    const openai = createOpenAI({ ...options, apiKey: options.apiKey ?? '' });
    return { chat: () => openai.responses(model), embedding: () => openai.embedding(model) };
  }
  // The OpenAI package's own Chat Completions client drops `reasoning_content` and takes a cut stream for a whole one.
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const compatible = createOpenAICompatible({ ...options, name: 'compatible', includeUsage: true });
  return { chat: () => compatible.chatModel(model), embedding: () => compatible.embeddingModel(model) };
}
