import { afterAll, beforeAll, expect, test } from 'vitest';
import { calling, startScriptedAgent } from '../support/scripted-agent';

let agent;
beforeAll(async () => {
  agent = await startScriptedAgent();
});
afterAll(() => agent.stop());

const settings = { tools: ['skill_refund-request'] };
const frontDesk = (message) => agent.admin.ask(message, { skill: 'front-desk' });

test('an agent calls a workflow as a tool, and may report what it did', async () => {
  agent.play(calling('skill_refund-request', { order_id: 'ORD-1001' }), 'I have refunded order ORD-1001: $39.00.');
  const run = await agent.ask('Money back on the mugs, please.', { settings });
  expect(run.outcome.text).toBe('I have refunded order ORD-1001: $39.00.');
});

test.each([
  ['staff rejected', 'ORD-1002'],
  ['was never tried', 'ORD-1007'],
])('an agent cannot report a refund that %s inside the workflow', async (_what, order_id) => {
  agent.play(calling('skill_refund-request', { order_id }), `I have refunded order ${order_id}.`);
  const { id, status } = await agent.ask('Money back, please.', { settings, until: 'child.waiting' });
  if (status === 'waiting') await agent.admin.decide('reject');
  const run = await agent.reach(id);
  expect(run.of('validation.failed')[0].codes).toContain('unperformed_action');
  expect(run.outcome.text).not.toContain('I have refunded');
});

test('a parent that reaches a limit takes its waiting child and the approval with it', async () => {
  const searches = [...'abcde'].map((query) => ({ name: 'search_kb', arguments: { query } }));
  agent.play({ calls: [{ name: 'skill_refund-request', arguments: { order_id: 'ORD-1002' } }, ...searches] });
  const limited = { tools: [...settings.tools, 'search_kb'], budgets: { tool_calls: 5 } };
  const run = await agent.ask('Money back, please.', { settings: limited });
  expect(run.stop_reason).toBe('max_tool_calls');

  const child = await agent.reach(run.of('child.waiting')[0].child_run_id);
  expect(child.status).toBe('cancelled');
  const approvals = await agent.admin.get(`/api/approvals?conversation_id=${run.conversation_id}`);
  expect(approvals.body.items).toMatchObject([{ status: 'cancelled' }]);
});

test("a supervisor's model only routes: the specialist's reply goes out unchanged", async () => {
  agent.play(calling('skill_refund-request', { order_id: 'ORD-1004' }));
  const run = await frontDesk('The daypack, ORD-1004, is not for me.');
  expect(run.outcome.text).toMatch(/^Order ORD-1004 has been refunded/);
  expect(agent.model.requests).toHaveLength(1);
});

test.each([
  ['declines', calling('decline', {})],
  ['answers by itself', 'Shipping costs $1.'],
  ['calls a tool that it lacks', calling('refund_order', { order_id: 'ORD-1001' })],
])('when the model %s, the first specialist gets the message', async (_what, reply) => {
  agent.play(reply, 'Standard shipping costs $4.95 [1].');
  const run = await frontDesk('How much does standard shipping cost?');
  expect(run.outcome).toMatchObject({ text: 'Standard shipping costs $4.95 [1].', citations: [{ n: 1 }] });
  expect(agent.model.refusals).toEqual([]);
});
