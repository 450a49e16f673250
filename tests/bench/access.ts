// What recognising a caller, counting a message and masking it add to a turn. VOUCH_TEST_DB=server picks the server.
import { maskSecrets } from '@/lib/policy/masking';
import { startTestRuntime } from '../support/runtime';

const CALLS = 2000;

const app = await startTestRuntime();
const { keys, limits, visitors } = app.runtime.auth;
const { key } = (await app.admin.post('/api/keys', { name: 'bench', scopes: [] })).body;
await app.admin.patch('/api/limits', { messages_per_hour: CALLS });
const { principal, token } = visitors.create();
const message = 'I paid for order 112-4111111-1111111 with 4111 1111 1111 1111, and my password is not working.';

const steps = {
  'Recognise a visitor': () => visitors.verify(token),
  'Recognise a key': () => keys.verify(key),
  'Count a message': () => limits.admitMessage(principal),
  'Mask a message': () => maskSecrets(message),
};
for (const [name, step] of Object.entries(steps)) {
  const times = [];
  for (let call = 0; call < CALLS; call++) {
    const start = performance.now();
    await step();
    times.push(performance.now() - start);
  }
  console.log(`${name}: p50 ${times.sort((a, b) => a - b)[CALLS / 2].toFixed(3)} ms`);
}
await app.stop();
