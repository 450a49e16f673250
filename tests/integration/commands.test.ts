import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ADMIN_KEY } from '../support/client';
import { createTestDatabase } from '../support/database';
import { spawnVouch, startProduct } from '../support/product';

let database;
let product;
let file;
beforeAll(async () => {
  database = await createTestDatabase();
  file = join(database.env.VOUCH_DATA_DIR, 'extensions.mjs');
  writeFileSync(
    file,
    `import { defineTool, z } from 'vouch';
    const tool = defineTool({
      name: 'check_stock', description: 'Stock.', input: z.object({}), run: async () => ({ result: 1 }),
      scope: 'orders:read', risk: 'low', effect: process.env.EFFECT ?? 'read',
    });
    export default { tools: [tool], stopPolicies: [(state) => state.created.payload.message === 'halt' && 'Asked to.'] };`,
  );
  product = await startProduct({ database, pages: false, env: { VOUCH_EXTENSIONS: file } });
});
afterAll(async () => {
  await product.stop();
  await database.drop();
});

const vouch = (...args) => spawnVouch([...args, '--url', product.url], { VOUCH_ADMIN_KEY: ADMIN_KEY }).exited;

test('ask prints the answer with its sources, and replay finds no divergence in that run', async () => {
  const asked = await vouch('ask', 'How long does a refund take?');
  expect(asked).toMatchObject({ code: 0, stdout: expect.stringMatching(/\[\d\] Refund policy \(sample-refunds\)/) });
  const replayed = await vouch('replay', asked.stderr.match(/run_\w+/)[0]);
  expect(replayed).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('run.completed'),
    stderr: 'No divergence.\n',
  });
});

test('the module in VOUCH_EXTENSIONS takes part in runs', async () => {
  const { code, stdout } = await vouch('ask', 'halt', '--json');
  expect([code, JSON.parse(stdout).stop_reason]).toEqual([1, 'stop_policy']);
  expect((await product.admin.get('/api/tools')).body.items.map(({ name }) => name)).toContain('check_stock');
});

test('a tool in code with a mistaken effect stops the start', async () => {
  const env = { ...database.env, PORT: '0', VOUCH_EXTENSIONS: file, EFFECT: 'write' };
  const { code, stderr } = await spawnVouch(['worker', '--api'], env).exited;
  expect([code, stderr]).toEqual([1, expect.stringContaining('tools.0.effect')]);
});
