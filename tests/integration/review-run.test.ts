import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listTables } from '@/db/backup-catalog';
import { rows } from '@/db/client';
import { added, githubToken } from '../support/diffs';
import { startModelServer } from '../support/model-server';
import { startTestRuntime } from '../support/runtime';

const finding = { severity: 'P2', file: 'pay.js', line: 2, quote: 'retry()', message: 'It may charge twice.' };
const diff = added('pay.js', [`charge("${githubToken}");`, 'retry(); // or call my lawyer']);

let app;
let model;
beforeAll(async () => {
  model = await startModelServer(() => JSON.stringify({ findings: [finding] }));
  app = await startTestRuntime({ env: model.env });
});
afterAll(async () => {
  await app.stop();
  await model.close();
});

test('a pasted diff becomes a run with three reports, and its secret is stored nowhere', async () => {
  const run = await app.admin.ask(undefined, { skill: 'code-review', input: { diff } });
  expect(run).toMatchObject({
    status: 'succeeded',
    outcome: { text: expect.stringContaining('Blocked'), needs_human: false },
  });

  const { items } = (await app.admin.get(`/api/skill-runs/${run.id}/artifacts`)).body;
  expect(items.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['report.json', 'report.md', 'gl-code-quality-report.json']),
  );
  const { id } = items.find(({ name }) => name === 'report.json');
  const report = await (await app.admin.send('GET', `/api/skill-runs/${run.id}/artifacts/${id}`)).json();
  expect(report.findings).toMatchObject([{ severity: 'P0', file: 'pay.js', line: 1 }, finding]);

  await app.admin.post('/api/skill-runs', { skill: 'code-review', message: diff });
  expect(JSON.stringify(model.requests)).not.toContain(githubToken);
  for (const { name } of await listTables(app.runtime.db)) {
    const holding = sql`select 1 from ${sql.raw(name)} whole where strpos(whole::text, ${githubToken}) > 0`;
    expect(await rows(app.runtime.db, holding), name).toEqual([]);
  }
});

test('a key without review:run gets no review', async () => {
  const { key } = (await app.admin.post('/api/keys', { name: 'Chat', scopes: ['runs:write'] })).body;
  const run = await app.bearer(key).ask(undefined, { skill: 'code-review', input: { diff } });
  expect(run).toMatchObject({ status: 'failed', outcome: { text: expect.stringContaining('review:run') } });
});

test('a diff that the configured model may not read does not pass', async () => {
  await app.admin.patch('/api/limits', { models_enabled: false });
  const run = await app.admin.ask(undefined, { skill: 'code-review', input: { diff: added('pay.js', ['pay();']) } });
  expect(run.outcome.text).toContain('Not passed');
});
