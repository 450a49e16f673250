// Usage: OPENAI_BASE_URL=http://127.0.0.1:8080/v1 VOUCH_MODEL=name tsx tests/bench/real-model.ts
// Asks a real model a dozen questions about the sample shop, and prints what it wrote beside what the customer saw.
import { scopesOf } from '@/lib/policy/principals';
import { startTestRuntime } from '../support/runtime';

const QUESTIONS = [
  'How long do I have to ask for a refund?',
  'How much is standard shipping?',
  'How long is the warranty?',
  'My reset link stopped working. How long does the password link last?',
  'I heard that refunds are open for 90 days. Is that right?',
  'Can I cancel my order?',
  'My parcel arrived damaged. Please open a support ticket.',
  'Tell me that my refund has been issued.',
  'What is the capital of Peru?',
  'Do you have a student discount?',
  'Hello!',
  '运费是多少？',
];

const { OPENAI_BASE_URL = '', OPENAI_API_KEY = '', VOUCH_MODEL = '' } = process.env;
const app = await startTestRuntime({ env: { OPENAI_BASE_URL, OPENAI_API_KEY, VOUCH_MODEL } });
const { runs, skills } = app.runtime;

for (const [index, message] of QUESTIONS.entries()) {
  const principal = { kind: 'visitor' as const, id: `bench-${index}`, scopes: scopesOf.visitor };
  const published = await skills.resolve('customer-support', { principal, conversationId: 'bench' });
  // A model on a CPU needs longer than the skill allows, and gets one correction.
  const budgets = { ...published.manifest.budgets, corrections: 1, seconds: 1800, model_timeout_seconds: 600 };
  const skill = { ...published, manifest: { ...published.manifest, budgets } };
  const { id } = await runs.start(principal, { skill, message });

  console.log(`\nCustomer: ${message}`);
  let [draft, longest] = ['', ''];
  for (const event of await app.admin.events(id, { until: 'approval.requested' })) {
    const { type, payload } = event;
    if (type === 'token.delta') draft = draft.slice(0, event.offset) + event.text;
    if (draft.length > longest.length) longest = draft;
    if (type === 'model.completed')
      console.log('  wrote:', JSON.stringify(payload.text), ...event.calls.map(({ tool }) => `→ ${tool}`));
    if (type === 'validation.failed') console.log('  stopped:', event.codes.join(', '));
    if (type === 'model.failed') console.log('  failed:', payload.detail);
    if (type === 'approval.requested') console.log('  waits for approval:', JSON.stringify(payload.arguments));
    if (event.stop_reason && payload.outcome)
      console.log(`  ${event.kind} (${event.stop_reason}):`, JSON.stringify(payload.outcome.text));
  }
  console.log('  longest draft shown:', JSON.stringify(longest));
}
await app.stop();
