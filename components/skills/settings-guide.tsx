import { Facts } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';

const settings = {
  tools: 'The tools that the skill asks for. It gets those that the caller and the operator also allow.',
  'retrieval.gate': 'How much evidence an answer needs. Above 1 it refuses more; below 1 it answers more.',
  'retrieval.top_k': 'How many passages a search returns, up to 20.',
  'hand_over.phrases': 'Words that bring in a person, besides complaints and requests for one.',
  'hand_over.on_refusal': 'Hand over to a person instead of refusing.',
  memory: 'none, session or session-summary.',
  budgets: 'Limits for one run: steps, tool_calls, tokens, cost_usd and seconds.',
  input_schema: 'A JSON Schema, for a skill that takes a form instead of a message.',
};

export function SettingsGuide() {
  return (
    <Disclosure summary="What the settings mean">
      <Facts className="text-xs" items={settings} />
    </Disclosure>
  );
}
