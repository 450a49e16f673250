import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestRuntime } from '../support/runtime';

let app: Awaited<ReturnType<typeof startTestRuntime>>;
let customer;
const runs: any[] = [];

beforeAll(async () => {
  app = await startTestRuntime();
  customer = app.visitor();
  for (const problem of ['my kettle leaks', 'the 100% cotton shirt shrank', 'a cup is missing']) {
    const run = await customer.ask(`Open a ticket: ${problem}`, { until: 'approval.requested' });
    await app.admin.decide('approve', run.id);
    await customer.events(run.id);
    runs.push(run);
  }
});
afterAll(() => app.stop());

const idsOf = async (query) => (await app.admin.get(`/api/tickets?${query}`)).body.items.map(({ id }) => id);

test('tickets are listed newest first, a page at a time, and searched as plain text', async () => {
  const { items, next_cursor } = (await app.admin.get('/api/tickets?limit=2')).body;
  expect(items).toMatchObject([{ id: 'T-1003', run_id: runs[2].id, status: 'open' }, { id: 'T-1002' }]);
  expect(await idsOf(`cursor=${next_cursor}`)).toEqual(['T-1001']);
  expect(await idsOf('q=KETTLE')).toEqual(['T-1001']);
  expect(await idsOf('q=%25')).toEqual(['T-1002']);
  expect(await idsOf('q=%231003')).toEqual(['T-1003']);
  expect((await app.admin.get('/api/tickets/T-99999999999999')).status).toBe(404);
});

test("a change of status reaches the ticket's owner, and nobody else", async () => {
  expect((await app.admin.patch('/api/tickets/T-1001', { status: 'resolved' })).body.status).toBe('resolved');
  expect(await idsOf('status=resolved')).toEqual(['T-1001']);
  const question = 'What is the status of ticket T-1001?';
  expect((await customer.ask(question)).outcome.text).toMatch(/resolved/i);
  expect((await app.visitor().ask(question)).outcome.text).not.toMatch(/resolved|kettle/i);
});

test("a ticket approved after staff took over leaves its number in the run's outcome, and nothing else", async () => {
  const run = await customer.ask('Open a ticket: the lid is cracked', { until: 'approval.requested' });
  await app.admin.post(`/api/conversations/${run.conversation_id}/replies`, { text: 'I am on it.' });
  await app.admin.decide('approve', run.id);
  const ending = (await customer.events(run.id)).at(-1);
  expect(ending).toMatchObject({ stop_reason: 'taken_over', outcome: { text: 'Ticket T-1004 has been created.' } });
});
