import { afterAll, beforeAll, expect, test } from 'vitest';
import { passesGate } from '@/lib/protocol/api/imports-workbench';
import { startTestRuntime } from '../support/runtime';

const BASE = '/api/knowledge/workbench';
const ARTICLE = 'https://example.com/help/policy';
const RECALL = `${BASE}/recalls/${encodeURIComponent(ARTICLE)}`;

let vouch;
const items = async (path) => (await vouch.admin.get(path)).body.items;
const savePolicy = (days) =>
  vouch.runtime.knowledge.saveArticles([
    {
      id: ARTICLE,
      title: 'Policies',
      markdown: `## Refund window\n\nYou can ask for a refund within ${days} days of delivery.\n\n## Kettle warranty\n\nEvery kettle has a warranty of two years.`,
    },
  ]);

beforeAll(async () => {
  vouch = await startTestRuntime();
  await savePolicy(30);
});
afterAll(() => vouch.stop());

test('past questions carry the scores that decide them', async () => {
  const answered = await vouch.visitor().ask('How long is the kettle warranty?');
  const refused = await vouch.visitor().ask('Who won the football match?');
  const [second, first] = await items(`${BASE}/questions`);
  const logged = (await vouch.admin.events(answered.id)).find(({ type }) => type === 'retrieval.completed');
  expect(first).toMatchObject({ run_id: answered.id, score: logged.gate.score, multiplier: 1, closest: 'Policies' });
  expect(second.run_id).toBe(refused.id);
  expect([passesGate(first, 0.5), passesGate(second, 0.5)]).toEqual([true, false]);

  // What the workbench foretells is what then happens.
  const threshold = Math.min(1, first.score + 0.001);
  await vouch.admin.put('/api/knowledge/gate', { threshold });
  const again = await vouch.visitor().ask('How long is the kettle warranty?');
  await vouch.admin.put('/api/knowledge/gate', { threshold: 0.5 });
  expect(again.outcome.kind).toBe(passesGate(first, threshold) ? 'answered' : 'refused');
});

test('refused questions are grouped, and leave the list when settled or erased', async () => {
  const runs = [];
  for (const text of ['Do you sell gift cards?', 'Can I buy a gift card?', 'Gift cards available?'])
    runs.push(await vouch.visitor().ask(text));
  const [group] = await items(`${BASE}/refused`);
  expect(group.run_ids).toEqual(runs.map(({ id }) => id).reverse());

  await vouch.admin.delete(`/api/conversations/${runs[0].conversation_id}`);
  expect(JSON.stringify([await items(`${BASE}/refused`), await items(`${BASE}/questions`)])).not.toContain('sell gift');
  expect((await vouch.admin.post(`${BASE}/refused/settle`, { run_ids: [...group.run_ids, 'run_none'] })).status).toBe(
    200,
  );
  expect(JSON.stringify(await items(`${BASE}/refused`))).not.toMatch(/gift/i);
});

test('a correction reaches, once, exactly those who were answered from the passage that changed', async () => {
  const [told, spared, erased] = [vouch.visitor(), vouch.visitor(), vouch.visitor()];
  const question = 'What is the refund window?';
  const first = await told.ask(question);
  const second = await spared.ask(question);
  const third = await erased.ask(question);
  expect(first.outcome.text).toContain('30 days');
  expect(await items(`${BASE}/recalls`)).toEqual([]);

  await savePolicy(14);
  await vouch.admin.delete(`/api/conversations/${third.conversation_id}`);
  expect((await vouch.visitor().ask(question)).outcome.text).toContain('14 days');
  expect(await items(`${BASE}/recalls`)).toMatchObject([{ document_id: ARTICLE, answers: 2 }]);
  expect(await items(RECALL)).toMatchObject([
    { run_id: second.id },
    { run_id: first.id, question, revision: 1, excerpts: [expect.stringContaining('30 days')] },
  ]);

  const send = () => vouch.admin.post(RECALL, { run_ids: [first.id], text: 'Sorry, it is 14 days.' });
  const clicks = await Promise.all([send(), send()]);
  expect(clicks.map(({ body }) => body.sent).sort()).toEqual([0, 1]);
  await vouch.admin.post(RECALL, { run_ids: [second.id], text: null });
  const corrections = async (client, run) =>
    JSON.stringify((await client.get(`/api/conversations/${run.conversation_id}`)).body).split('Sorry, it is 14 days.')
      .length - 1;
  expect([await corrections(told, first), await corrections(spared, second)]).toEqual([1, 0]);
  expect(await items(`${BASE}/recalls`)).toEqual([]);

  await savePolicy(7);
  expect((await items(RECALL)).map((answer) => answer.corrected_at !== null)).toEqual([false, false, true]);
});

test("a key that may edit articles cannot read customers' questions", async () => {
  const { body } = await vouch.admin.post('/api/keys', { name: 'Docs', scopes: ['kb:read', 'kb:write'] });
  for (const path of ['questions', 'refused', 'recalls']) {
    expect((await vouch.bearer(body.key).get(`${BASE}/${path}`)).status).toBe(403);
  }
});
