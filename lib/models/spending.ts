import type { Model, ModelReply } from '@/lib/agent/model';
import type { Usage } from '@/lib/protocol/events';

/** What one reply counts for against the spending cap. */
export function spendingOf({ usage }: Pick<ModelReply, 'usage'>, { price }: Model): Usage {
  const { inputTokens = 0, outputTokens = 0 } = usage ?? {};
  const cost = (inputTokens * (price?.input ?? 0) + outputTokens * (price?.output ?? 0)) / 1e6;
  return { input_tokens: inputTokens, output_tokens: outputTokens, cost_usd: cost };
}
