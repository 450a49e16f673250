import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestRuntime } from '../support/runtime';

let app;
beforeAll(async () => {
  app = await startTestRuntime();
});
afterAll(() => app.stop());

const typesOf = (events) => events.map(({ type }) => type).filter((type) => type !== 'token.delta');
const ticketsOf = async (runId) =>
  (await app.admin.get('/api/tickets')).body.items.filter(({ run_id }) => run_id === runId);

test('a question gets a cited answer from one model call, and an artifact', async () => {
  const run = await app.admin.ask('How long does a refund take?');
  expect(run).toMatchObject({
    status: 'succeeded',
    stop_reason: 'completed',
    outcome: { kind: 'answered', needs_human: false },
  });
  expect(run.outcome.citations[0].document_id).toBe('sample-refunds');
  expect(typesOf(run.events)).toEqual([
    'run.created',
    'turn.started',
    'retrieval.completed',
    'model.completed',
    'artifact.created',
    'turn.completed',
    'run.completed',
  ]);
  const { items } = (await app.admin.get(`/api/skill-runs/${run.id}/artifacts`)).body;
  expect((await app.admin.get(`/api/skill-runs/${run.id}/artifacts/${items[0].id}`)).body).toEqual(run.outcome);
  expect((await app.admin.post(`/api/skill-runs/${run.id}/replay`)).body.divergence).toBeNull();
});

test.each([
  ['Who won the 1998 football world cup?', /talk to a person/],
  ['火星上有几座火山？', /人工客服/],
])('"%s" is refused in its own language, with the offer of a person', async (message, offer) => {
  const { status, outcome } = await app.visitor().ask(message);
  expect(status).toBe('succeeded');
  expect(outcome).toMatchObject({
    kind: 'refused',
    citations: [],
    needs_human: false,
    text: expect.stringMatching(offer),
  });
});

test.each(['I want to talk to a human', 'My lawyer will sue you over this refund', '我要投诉你们'])(
  '"%s" needs a person',
  async (message) => {
    const run = await app.visitor().ask(message);
    expect(run.outcome.needs_human).toBe(true);
    expect((await app.admin.post(`/api/skill-runs/${run.id}/replay`)).body.divergence).toBeNull();
  },
);

test('an approved ticket is created once, and the customer gets its number', async () => {
  const visitor = app.visitor();
  const run = await visitor.ask('Please open a ticket: my parcel is missing', { until: 'approval.requested' });
  expect(run.status).toBe('waiting');
  expect(await ticketsOf(run.id)).toEqual([]);

  const [{ id, digest }] = (await app.admin.get('/api/approvals?status=pending')).body.items;
  const decide = (given = digest) =>
    app.admin.post(`/api/approvals/${id}/decision`, { decision: 'approve', digest: given });
  expect((await decide('another')).body.code).toBe('digest_mismatch');
  const answers = await Promise.all([decide(), decide(), decide()]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);

  const { outcome } = (await visitor.events(run.id)).at(-1);
  const tickets = await ticketsOf(run.id);
  expect(tickets).toHaveLength(1);
  expect(outcome.text).toContain(tickets[0].id);
  expect((await app.admin.post(`/api/skill-runs/${run.id}/replay`)).body.divergence).toBeNull();

  const asked = `What is the status of ticket ${tickets[0].id}?`;
  expect((await visitor.ask(asked)).outcome.text).toMatch(/open/);
  expect((await app.visitor().ask(asked)).outcome.text).not.toMatch(/is open/);
});

test('a rejected ticket is not created, and the customer is told without the note', async () => {
  const visitor = app.visitor();
  const run = await visitor.ask('Please open a ticket: my lamp is broken', { until: 'approval.requested' });
  await app.admin.decide('reject', run.id, 'a known fraudster');
  const events = await visitor.events(run.id);
  expect(events.at(-1).outcome.text).toContain('did not approve');
  expect(JSON.stringify(events)).not.toContain('fraudster');
  expect(await ticketsOf(run.id)).toEqual([]);
});

test('a stream resumes after Last-Event-ID, and answers 204 once all is delivered', async () => {
  const run = await app.admin.ask('How long does shipping take?');
  const last = run.events.at(-1).seq;
  expect((await app.admin.events(run.id, { after: 2 })).map(({ seq }) => seq)).toEqual(
    Array.from({ length: last - 2 }, (_, i) => i + 3),
  );
  expect((await app.admin.get(`/api/skill-runs/${run.id}/events`, { 'last-event-id': String(last) })).status).toBe(204);
});

test('five identical submissions at once make one conversation and one run', async () => {
  const submit = (message, key) =>
    app.admin.post('/api/skill-runs', { skill: 'customer-support', message }, { 'idempotency-key': key });
  const answers = await Promise.all(['k1', '"k1"', 'k1', 'k1', 'k1'].map((key) => submit('Can I return a gift?', key)));
  expect(new Set(answers.map(({ status, body }) => `${status} ${body.id} ${body.conversation_id}`)).size).toBe(1);
  expect(answers[0].status).toBe(202);
  expect((await submit('Something else', 'k1')).status).toBe(422);
});

test("nobody writes into another's conversation, or one that does not exist", async () => {
  const { conversation_id } = await app.visitor().ask('Hello');
  for (const id of [conversation_id, 'con_none']) {
    const answer = await app
      .visitor()
      .post('/api/skill-runs', { skill: 'customer-support', message: 'Hi', conversation_id: id });
    expect(answer.status).toBe(404);
  }
});

test('NUL and a lone surrogate are stored and answered, and backslashes stay', async () => {
  const run = await app.visitor().ask('How long does a refund take?\0 \ud83d C:\\users\\u0000');
  expect(run.message).toBe('How long does a refund take?\uFFFD \uFFFD C:\\users\\u0000');
  expect(run.status).toBe('succeeded');
});
