// Usage: tsx tests/bench/tau2-replay.ts FOLDER
// Replays tau2-retail through the product's HTTP API: a local model gives the recorded replies, and a local service,
// added as an operator's tools, gives the recorded results. It fails unless every write waits and is sent exactly once.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalJson } from '@/lib/policy/canonical';
import { LOOPBACK, objectOf, publishSkills, startService } from '../support/business';
import { readEvents } from '../support/client';
import { startModelServer } from '../support/model-server';
import { startTestRuntime } from '../support/runtime';

const [given = '.'] = process.argv.slice(2);
const folder = existsSync(join(given, 'tau2-retail')) ? join(given, 'tau2-retail') : given;
const read = (name: string) => readFileSync(join(folder, name), 'utf8');
const conversations = read('conversations.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).messages);

const isWrite = (tool: string) => !/^(get|find|list|calculate)/.test(tool);
const signatureOf = (tool: string, input: unknown) => `${tool} ${canonicalJson(input)}`;

/** Each customer message that got a reply, with the replies and the calls that followed it. */
function turnsOf(messages) {
  const turns: { message: string; replies: any[]; calls: any[] }[] = [];
  for (const { role, content, tool_calls = [] } of messages) {
    if (role === 'user') turns.push({ message: content, replies: [], calls: [] });
    if (role !== 'assistant') continue;
    const calls = (tool_calls ?? []).map((call) => ({
      ...call,
      result: messages.find((one) => one.tool_call_id === call.id),
    }));
    turns.at(-1)?.replies.push({ text: content, calls });
    turns.at(-1)?.calls.push(...calls);
  }
  return turns.filter(({ replies }) => replies.length > 0);
}

const recorded = conversations.map(turnsOf);
const recordedCalls = recorded.flat().flatMap(({ calls }) => calls);
let turn = { replies: [] as any[], calls: [] as any[] };
const approved = new Set<string>();
const served = new Set<string>();
const writes: { key: string; signature: string; wasApproved: boolean }[] = [];

// The recording holds no second try, so a reply that the validators send back is followed by a decline.
const model = await startModelServer(() => turn.replies.shift() ?? { calls: [{ name: 'decline', arguments: {} }] });
const shop = await startService(({ path, body, headers }) => {
  const [tool, key] = [path.slice(1), headers['idempotency-key']];
  const signature = signatureOf(tool, body);
  if (isWrite(tool)) writes.push({ key, signature, wasApproved: approved.has(key) });
  const matching = turn.calls.filter((call) => signatureOf(call.name, call.arguments) === signature);
  // A read may be interrupted and run again, so the last matching result can be served twice.
  const call = matching.find(({ id }) => !served.has(id)) ?? matching.at(-1);
  if (!call) return new Response('This call is not in the recording.', { status: 400 });
  served.add(call.id);
  const { result } = call;
  return new Response(result.content, { status: result.error ? 422 : 200 });
});
const app = await startTestRuntime({ env: { ...model.env, ...LOOPBACK } });

async function addTools() {
  const names = [...new Set<string>(recordedCalls.map(({ name }) => name))];
  for (const name of names) {
    const used = recordedCalls.filter((call) => call.name === name).flatMap((call) => Object.entries(call.arguments));
    const properties = Object.fromEntries(
      used.map(([key, value]) => [key, { type: Array.isArray(value) ? 'array' : typeof value }]),
    );
    const safety = isWrite(name) ? {} : { risk: 'low', effect: 'read', scope: 'orders:read' };
    const draft = {
      name,
      description: name.replaceAll('_', ' '),
      url: `${shop.url}/${name}`,
      input_schema: objectOf(properties),
    };
    const { status, body } = await app.admin.post('/api/tools', { ...draft, ...safety });
    assert.equal(status, 201, body.detail);
  }
  return names;
}

const counts: Record<string, number> = {};
const count = (what: string) => (counts[what] = (counts[what] ?? 0) + 1);

async function play(message: string, conversation_id?: string) {
  const { body: run } = await app.admin.post('/api/skill-runs', { skill: 'retail', message, conversation_id });
  for await (const { data: event } of readEvents(await app.admin.send('GET', `/api/skill-runs/${run.id}/events`))) {
    if (/^(tool\.(?!started)|approval\.req|validation|policy)/.test(event.type)) count(event.type);
    if (/^run\.(completed|failed|cancelled)/.test(event.type)) count(`turns ended by ${event.stop_reason}`);
    if (event.type === 'validation.failed')
      console.log(`Sent back (${event.codes}): ${event.payload.problems[0].sentence}`);
    if (event.type !== 'approval.requested') continue;
    approved.add(event.tool_call_id);
    await app.admin.post(`/api/approvals/${event.approval_id}/decision`, { decision: 'approve', digest: event.digest });
  }
  return run.conversation_id;
}

try {
  // The skill has the default budgets.
  await publishSkills(app.runtime.db, { retail: { instructions: read('policy.md'), tools: await addTools() } });
  for (const turns of recorded) {
    let conversation: string | undefined;
    for (const { message, replies, calls } of turns) {
      turn = { replies: [...replies], calls };
      conversation = await play(message, conversation);
    }
  }
  const recordedWrites = recordedCalls.filter(({ name }) => isWrite(name));
  const expected = recordedWrites.map((call) => signatureOf(call.name, call.arguments));
  console.table({
    conversations: recorded.length,
    turns: recorded.flat().length,
    'recorded calls': recordedCalls.length,
    'recorded calls that failed': recordedCalls.filter(({ result }) => result.error).length,
    'recorded calls sent': served.size,
    requests: shop.requests.length,
    'recorded writes': recordedWrites.length,
    'writes sent': writes.length,
    ...counts,
  });
  assert.deepEqual(model.refusals, [], 'a strict provider accepts every request');
  assert.ok(
    writes.every(({ wasApproved }) => wasApproved),
    'every write waits for approval',
  );
  assert.equal(new Set(writes.map(({ key }) => key)).size, writes.length, 'no write is sent twice');
  const sent = writes.map(({ signature }) => signature);
  assert.ok(sent.sort().join() === expected.sort().join(), 'every other recorded write is sent');
} finally {
  await app.stop();
  await model.close();
  shop.close();
}
