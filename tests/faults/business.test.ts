import { randomUUID } from 'node:crypto';
import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { LOOPBACK, never, objectOf, publishSkills, startService } from '../support/business';
import type { ChatRequest } from '../support/model-server';
import {
  ANSWER,
  approvalOf,
  type Cluster,
  decide,
  type Instance,
  QUESTION,
  startCluster,
  startRun,
  until,
} from './cluster';
import { startCommitProxy } from './commit-proxy';
import { checkIdle, logOf } from './invariants';

/** The places at which a run is held while its instance dies. The message names the place. */
const STOPS = ['look', 'explain', 'reserve', 'charge'];
const NODES = ['look', 'check', 'explain', 'agree', 'reserve', 'charge', 'tell'];

let cluster: Cluster;
let shop: Awaited<ReturnType<typeof startService>>;
const held = new Set<string>();

/** Never answers the first request that reaches a place. */
function holdOnce<Value>(place: string, value: Value) {
  if (held.has(place)) return value;
  held.add(place);
  return never();
}

function reply({ messages, tools }: ChatRequest) {
  const text = messages.at(-1)?.content ?? '';
  if (!tools) return holdOnce('summary', 'They said hello.');
  if (tools[0]?.function.name === 'skill_order') {
    return { reasoning: 'An order.', calls: [{ name: 'skill_order', arguments: { message: text } }] };
  }
  if (text === 'Hello') return 'How can I help?';
  return text.endsWith(' explain') ? holdOnce('explain', ANSWER) : ANSWER;
}

const step = (id: string, next: string) => ({ id, type: 'tool', tool: id, arguments: { stop: '{{message}}' }, next });
const nodes = [
  step('look', 'check'),
  { id: 'check', type: 'condition', when: [{ variable: 'message', is: 'set' }], yes: 'explain', no: 'tell' },
  {
    id: 'explain',
    type: 'agent',
    skill: 'customer-support',
    arguments: { message: `${QUESTION} {{message}}` },
    next: 'agree',
  },
  { id: 'agree', type: 'approval', reason: 'Every order is checked.', next: 'reserve' },
  step('reserve', 'charge'),
  step('charge', 'tell'),
  { id: 'tell', type: 'message', text: 'All done.' },
];

async function setUp(instance: Instance) {
  for (const [name, effect] of Object.entries({ look: 'read', reserve: 'idempotent', charge: 'external' })) {
    const input_schema = objectOf({ stop: { type: 'string' } });
    const draft = { name, effect, input_schema, description: name, risk: 'low', timeout_seconds: 120 };
    await instance.admin.post('/api/tools', { ...draft, url: `${shop.url}/${name}`, headers: { 'X-Key': 'shop-key' } });
  }
  // Drizzle changes how its connection reads dates, so it gets one of its own.
  const connection = postgres(cluster.databaseUrl, { max: 1 });
  const tools = ['look', 'reserve', 'charge', 'staff_approval', 'skill_customer-support'];
  await publishSkills(drizzle(connection, { casing: 'snake_case' }), {
    order: { runtime: 'workflow', tools, workflow: { nodes } },
    router: { runtime: 'supervisor', tools: ['skill_order'] },
    long: { memory: 'session-summary' },
  });
  await connection.end();
}

let survivor: Instance;
const add = (env = {}) =>
  cluster.add({ ...LOOPBACK, VOUCH_SECRET: 'one-secret-for-every-instance-0123456789', ...env });

beforeAll(async () => {
  cluster = await startCluster(reply);
  shop = await startService(({ path, body }) => (path === `/${body.stop}` ? holdOnce(body.stop, {}) : {}));
});
afterAll(async () => {
  await cluster.stop();
  shop.close();
});

test('a workflow under a supervisor, and a summary, survive a crash at every node that can be under way', async () => {
  const victim = await add();
  await setUp(victim);
  let chat = await victim.admin.ask('Hello', { skill: 'long' });
  for (let turn = 2; turn <= 12; turn++)
    chat = await victim.admin.ask('Hello', { skill: 'long', conversation_id: chat.conversation_id });

  const runs: Record<string, string> = {};
  for (const stop of [...STOPS, 'agree'])
    runs[stop] = (await startRun(victim, stop, undefined, { skill: 'router' })).body.id;
  const childOf = (stop: string) => `${runs[stop]}_1`;
  const approve = async (instance: Instance, stop: string) =>
    decide(instance, await approvalOf(cluster, childOf(stop)));
  await Promise.all([approve(victim, 'reserve'), approve(victim, 'charge'), approvalOf(cluster, childOf('agree'))]);
  await until('every place is reached', () => held.size === STOPS.length + 1);
  await victim.stop('SIGKILL');

  survivor = await add();
  await Promise.all(['look', 'explain', 'agree'].map((stop) => approve(survivor, stop)));
  const sent = (tool: string, stop: string) =>
    shop.requests.filter(({ path, body }) => path === `/${tool}` && body.stop === stop);
  for (const [stop, id] of Object.entries(runs)) {
    const [parent, child] = [await cluster.settled(id), await cluster.settled(childOf(stop))];
    const path = child.events.flatMap((event) => (event.type === 'node.entered' ? [event.node] : []));
    // The charge has no key, so after the crash nobody knows its outcome, and a person is asked.
    const isUnknown = stop === 'charge';
    expect(path).toEqual(isUnknown ? NODES.slice(0, -1) : NODES);
    expect([parent.stop_reason, parent.outcome?.needs_human]).toEqual([
      isUnknown ? 'outcome_unknown' : 'completed',
      isUnknown,
    ]);
    expect(sent('charge', stop)).toHaveLength(1);
    const keys = sent('reserve', stop).map(({ headers }) => headers['idempotency-key']);
    expect([keys.length, new Set(keys).size]).toEqual([stop === 'reserve' ? 2 : 1, 1]);
  }
  const summary = await until('the summary is written', async () => (await cluster.sql`select text from summaries`)[0]);
  expect(summary.text).toBe('They said hello.');
  await checkIdle(cluster.sql);
  expect(cluster.model.refusals).toEqual([]);
});

test('an instance killed after any commit of a refund leaves one refund', async () => {
  survivor ??= await add();
  const request = { skill: 'refund-request', message: 'Refund ORD-1001' };

  /** A caller of their own, since each has a copy of the sample orders, on an instance behind a proxy. */
  async function addLane() {
    const proxy = await startCommitProxy(cluster.databaseUrl);
    onTestFinished(() => proxy.close());
    const scopes = ['runs:write', 'orders:read', 'orders:write'];
    const newKey = async () => (await survivor.admin.post('/api/keys', { name: 'Shop', scopes })).body.key;
    return { proxy, newKey, victim: await add({ DATABASE_URL: proxy.url }) };
  }
  const first = await addLane();
  const counter = first.proxy.watch();
  await first.victim.bearer(await first.newKey()).ask(undefined, request);
  expect(counter.commits).toBeGreaterThanOrEqual(3);
  const lanes = [first, ...(await Promise.all(Array.from({ length: counter.commits - 1 }, addLane)))];

  await Promise.all(
    lanes.map(async ({ proxy, victim, newKey }, index) => {
      const [key, headers] = [await newKey(), { 'idempotency-key': randomUUID() }];
      proxy.watch({ commit: index + 1, side: 'after' }, () => victim.child.kill('SIGKILL'));
      victim
        .bearer(key)
        .post('/api/skill-runs', request, headers)
        .catch(() => {});
      await victim.exited.then(proxy.reset);
      const { id } = (await survivor.bearer(key).post('/api/skill-runs', request, headers)).body;
      expect((await cluster.settled(id)).outcome?.text).toContain('has been refunded');
      expect((await logOf(cluster.sql, id)).filter(({ type }) => type === 'node.entered')).toHaveLength(6);
    }),
  );
  expect(await cluster.sql`select from sample_refunds`).toHaveLength(lanes.length + 1);
});
