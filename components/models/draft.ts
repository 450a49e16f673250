import {
  type ConnectionInput,
  type ConnectionView,
  DEFAULT_EMBEDDING_MODEL,
  type Provider,
  providerDefaults,
  type SlotName,
} from '@/lib/protocol/api/models';

export const providerNames: Record<Provider, string> = {
  openai: 'OpenAI',
  deepseek: 'DeepSeek',
  compatible: 'OpenAI-compatible server',
  environment: "The server's environment",
};

/** A connection as its form holds it. */
export interface Draft {
  provider: Provider;
  model: string;
  baseUrl: string;
  apiKey: string;
  inputPrice: string;
  outputPrice: string;
}

export function suggestedModel(slot: SlotName, provider: Provider, environmentModel: string | null): string {
  if (slot === 'embedding') return provider === 'openai' ? DEFAULT_EMBEDDING_MODEL : '';
  return provider === 'environment' ? (environmentModel ?? '') : providerDefaults[provider].model;
}

export function draftOf(slot: SlotName, saved: ConnectionView | null): Draft {
  return {
    provider: saved?.provider ?? 'openai',
    model: saved?.model ?? suggestedModel(slot, 'openai', null),
    baseUrl: saved?.base_url ?? '',
    apiKey: '',
    inputPrice: String(saved?.price?.input ?? ''),
    outputPrice: String(saved?.price?.output ?? ''),
  };
}

export function inputOf({ provider, model, baseUrl, apiKey, inputPrice, outputPrice }: Draft): ConnectionInput {
  return {
    provider,
    model,
    base_url: provider === 'compatible' ? baseUrl.trim() : undefined,
    api_key: apiKey || undefined,
    price: inputPrice || outputPrice ? { input: Number(inputPrice), output: Number(outputPrice) } : undefined,
  };
}
