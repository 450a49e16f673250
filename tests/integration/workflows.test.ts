import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ended, eventsOf, openToVisitors, pathOf, publishSkills } from '../support/business';
import { startTestRuntime } from '../support/runtime';
import { lifecycleOf } from '../support/skills';

let app;
beforeAll(async () => {
  app = await startTestRuntime();
  await app.admin.patch('/api/limits', { new_visitors_per_hour: 10_000 });
  await openToVisitors(app, 'refund-request', 'front-desk');
});
afterAll(() => app.stop());

const WAIT = { until: 'approval.requested' };
const refund = (as, order, options = {}) =>
  as.ask(`I want a refund for ${order}`, { skill: 'refund-request', ...options });
const pending = async () => (await app.admin.get('/api/approvals?status=pending')).body.items;
const childrenOf = async (id) => (await app.admin.get(`/api/skill-runs?parent_id=${id}`)).body.items;
const divergence = async (id) => (await app.runtime.runs.replay(id)).divergence;

describe('refund-request', () => {
  test.each(['ORD-1001', 'ORD-1004'])('refunds %s, within both limits, at once and only once', async (order) => {
    const visitor = app.visitor();
    const run = await ended(app, (await refund(visitor, order)).id);
    expect(pathOf(run)).toEqual(['has_order', 'look_up', 'is_delivered', 'needs_person', 'refund', 'notify']);
    expect(run.outcome).toMatchObject({
      kind: 'answered',
      text: expect.stringContaining(`${order} has been refunded`),
    });
    expect(await divergence(run.id)).toBeNull();
    expect((await refund(visitor, order)).outcome.text).toContain('already refunded');
  });

  test.each(['ORD-1002', 'ORD-1003', 'ORD-1005', 'ORD-1006'])('refunds %s only after one approval', async (order) => {
    const visitor = app.visitor();
    const rejected = await refund(visitor, order, WAIT);
    await app.admin.decide('reject', rejected.id);
    expect((await ended(app, rejected.id)).outcome.text).toMatch(/^Our team .* did not approve/);

    const { id } = await refund(visitor, order, WAIT);
    expect(await pending()).toMatchObject([
      { tool: 'refund_order', arguments: { order_id: order, total: expect.any(Number) } },
    ]);
    await app.admin.decide('approve', id);
    const run = await ended(app, id);
    expect(pathOf(run).slice(-2)).toEqual(['approve_refund', 'notify']);
    expect([await divergence(id), await divergence(rejected.id)]).toEqual([null, null]);
  });

  test('asks staff once however often the customer repeats, and refunds once across conversations', async () => {
    const visitor = app.visitor();
    const first = await refund(visitor, 'ORD-1002', WAIT);
    const again = await refund(visitor, 'ORD-1002', { conversation_id: first.conversation_id });
    expect(again.outcome.text).toContain('waiting for approval');
    const elsewhere = await refund(visitor, 'ORD-1002', WAIT);
    await Promise.all([first, elsewhere].map(({ id }) => app.admin.decide('approve', id)));
    const runs = await Promise.all([first, elsewhere].map(({ id }) => ended(app, id)));
    expect(runs.map(({ outcome }) => outcome.kind).sort()).toEqual(['answered', 'handed_off']);
  });

  test.each(['refund-request', 'front-desk'])('every evaluation case of %s passes with no model', async (name) => {
    const lifecycle = lifecycleOf(app.admin, `/api/skills/${name}`);
    const { results } = await lifecycle.evaluate(await lifecycle.draft({ body: '\nA note.\n' }));
    expect(results.length).toBeGreaterThan(8);
    expect(JSON.stringify(results).match(/"failures":\["[^\]]*/g)).toBeNull();
  });

  test('a broken graph is refused when it is saved', async () => {
    const workflow = { nodes: [{ id: 'greet', type: 'message', text: 'Hello', next: 'missing' }] };
    const saving = lifecycleOf(app.admin, '/api/skills/refund-request').draft({ settings: { workflow } });
    await expect(saving).rejects.toThrow('greet leads to missing, which is not a node');
  });
});

describe('a workflow', () => {
  test('waits at an approval node even for a harmless call, and quotes an agent node with its citations', async () => {
    const nodes = [
      {
        id: 'gate',
        type: 'approval',
        reason: 'Every look-up is checked.',
        tool: 'query_order',
        arguments: { order_id: 'ORD-1001' },
        next: 'again',
      },
      { id: 'again', type: 'approval', reason: 'A second pair of eyes.', next: 'explain', on_rejected: 'sorry' },
      { id: 'explain', type: 'agent', skill: 'customer-support', next: 'bye' },
      { id: 'sorry', type: 'message', text: 'A colleague will write.', hand_over: true },
      { id: 'bye', type: 'message', text: 'Goodbye.' },
    ];
    const tools = ['query_order', 'staff_approval', 'skill_customer-support'];
    await publishSkills(app.runtime.db, { checked: { runtime: 'workflow', tools, workflow: { nodes } } });

    async function outcomeAfter(second) {
      const { id } = await app.admin.ask('How much does standard shipping cost?', { skill: 'checked', ...WAIT });
      expect(await pending()).toMatchObject([{ tool: 'query_order', reason: 'Every look-up is checked.' }]);
      await app.admin.decide('approve', id);
      await expect.poll(pending).toMatchObject([{ tool: 'staff_approval' }]);
      await app.admin.decide(second, id);
      const { outcome } = await ended(app, id);
      expect(await divergence(id)).toBeNull();
      return outcome;
    }
    expect(await outcomeAfter('approve')).toMatchObject({
      text: expect.stringMatching(/4\.95.*Goodbye\.$/s),
      citations: [{ document_id: 'sample-shipping' }],
    });
    expect(await outcomeAfter('reject')).toMatchObject({
      kind: 'handed_off',
      text: expect.stringContaining('A colleague'),
    });
  });

  test.each([
    ['has another type', 'price', 'is a number'],
    ['is missing', 'weight', 'has no value'],
  ])('hands over when a value %s, and takes none from the caller', async (_what, path, reason) => {
    const nodes = [
      {
        id: 'find',
        type: 'tool',
        tool: 'query_order',
        arguments: { order_id: 'ORD-1003' },
        save: { total: path },
        next: 'large',
      },
      { id: 'large', type: 'condition', when: [{ variable: 'total', is: '>', value: 100 }], yes: 'reply', no: 'reply' },
      { id: 'reply', type: 'message', text: 'Decided.' },
    ];
    const workflow = { state: { total: { type: 'number' } }, nodes };
    await publishSkills(app.runtime.db, {
      [path]: { runtime: 'workflow', tools: ['query_order'], input_schema: { type: 'object' }, workflow },
    });
    const run = await app.admin.ask(undefined, { skill: path, input: { total: 1 } });
    expect(run).toMatchObject({ status: 'failed', outcome: { needs_human: true } });
    expect(run.events.at(-1).error.message).toContain(reason);
  });
});

describe('front-desk with no model', () => {
  const say = (visitor, message, options = {}) => visitor.ask(message, { skill: 'front-desk', ...options });

  test("follows one conversation between specialists and languages, with the child's citations", async () => {
    const visitor = app.visitor();
    const { conversation_id, outcome } = await say(visitor, 'How long do I have to request a refund?');
    expect(outcome.citations[0].document_id).toBe('sample-refunds');
    expect((await say(visitor, '我要退款', { conversation_id })).outcome.text).toContain('哪个订单');
    const run = await say(visitor, 'ord 1001', { conversation_id });
    expect(run.outcome.text).toMatch(/ORD-1001.*\$39\.00/);
    expect(await childrenOf(run.id)).toMatchObject([{ skill: 'refund-request', status: 'succeeded' }]);
    expect(await divergence(run.id)).toBeNull();
  });

  test("waits for its child's approval, and a cancel ends both", async () => {
    const visitor = app.visitor();
    const waiting = () => say(visitor, 'I want a refund for ORD-1002', { until: 'child.waiting' });
    const cancelled = await waiting();
    expect(cancelled.status).toBe('waiting');
    await visitor.post(`/api/skill-runs/${cancelled.id}/cancel`);
    expect((await ended(app, cancelled.id)).status).toBe('cancelled');
    expect([await childrenOf(cancelled.id), await pending()]).toMatchObject([[{ status: 'cancelled' }], []]);

    const { id } = await waiting();
    await app.admin.decide('approve');
    expect((await ended(app, id)).outcome.text).toContain('ORD-1002 has been refunded');
  });

  test('gives a specialist no more than the caller may do, and hands over with one notice', async () => {
    const { key } = (await app.admin.post('/api/keys', { name: 'Reader', scopes: ['runs:write', 'orders:read'] })).body;
    const run = await say(app.bearer(key), 'I want a refund for ORD-1001');
    const child = await ended(app, (await childrenOf(run.id))[0].id);
    expect(eventsOf(child, 'policy.denied')[0].reason).toContain('orders:write');
    expect(run.outcome).toEqual({ ...child.outcome, kind: 'handed_off' });
  });

  test('shares its budget, and stops at the depth limit', async () => {
    const supervisor = (tool, budgets = {}) => ({ runtime: 'supervisor', tools: [tool], budgets });
    await publishSkills(app.runtime.db, {
      thrifty: supervisor('skill_refund-request', { tool_calls: 2 }),
      circle: supervisor('skill_circle'),
    });
    expect(await app.admin.ask('Refund ORD-1001', { skill: 'thrifty' })).toMatchObject({
      stop_reason: 'max_tool_calls',
      outcome: { needs_human: true },
    });

    let run = await app.admin.ask('Round we go', { skill: 'circle' });
    expect(run.outcome.needs_human).toBe(true);
    let depth = -1;
    for (; run; depth++) [run] = await childrenOf(run.id);
    expect(depth).toBe(3);
  });
});

test('the sample tools and skills leave with the sample shop', async () => {
  await app.runtime.knowledge.saveArticles([{ id: 'own', title: 'Our own', markdown: 'We sell tea.' }]);
  await expect.poll(() => app.runtime.toolbox.find('query_order')).toBeUndefined();
  expect((await app.admin.get('/api/tools')).body.items.map(({ source }) => source)).not.toContain('sample');
  expect((await app.admin.post('/api/skill-runs', { skill: 'front-desk', message: 'Hello' })).status).toBe(404);
});
