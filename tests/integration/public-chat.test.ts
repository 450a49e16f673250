import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startModelServer } from '../support/model-server';
import { startTestRuntime } from '../support/runtime';

const QUESTION = 'How long do refunds take to arrive?';

let app;
let model;
beforeAll(async () => {
  model = await startModelServer(() => 'Which order is this about?');
  app = await startTestRuntime({ env: model.env });
});
afterAll(async () => {
  await app.stop();
  await model.close();
});

describe('the public chat', () => {
  it('neither stores a card number or password nor sends it to the model', async () => {
    const run = await app.visitor().ask(`${QUESTION} I paid with 4111 1111 1111 1111 and my password is hunter2`);
    const log = await app.admin.get(`/api/skill-runs/${run.id}/export`);
    for (const kept of [model.requests, log.body, run].map((value) => JSON.stringify(value))) {
      expect(kept).toContain('•••• 1111');
      expect(kept).not.toMatch(/4111 1111|hunter2/);
    }
  });

  it('past the quota calls no model, and still reaches a person', async () => {
    await app.admin.patch('/api/limits', { messages_per_hour: 1 });
    const visitor = app.visitor();
    const { conversation_id } = await visitor.ask(QUESTION);
    const calls = model.requests.length;
    const refused = await visitor.post('/api/skill-runs', {
      skill: 'customer-support',
      message: QUESTION,
      conversation_id,
    });
    expect([refused.status, refused.headers.has('retry-after')]).toEqual([429, true]);
    expect((await visitor.post('/api/handovers', { conversation_id })).body.state).toBe('waiting');
    expect(model.requests).toHaveLength(calls);
  });

  it.each([
    ['past the spending cap', { models_enabled: true, daily_tokens: 1 }],
    ['with the off switch on', { models_enabled: false, daily_tokens: 1e9 }],
  ])('%s quotes the articles instead of calling the model', async (_, limits) => {
    await app.admin.patch('/api/limits', limits);
    const calls = model.requests.length;
    const { outcome } = await app.visitor().ask(QUESTION);
    expect(outcome.kind).toBe('answered');
    expect(outcome.citations).not.toHaveLength(0);
    expect(model.requests).toHaveLength(calls);
  });
});
