import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestRuntime } from '../support/runtime';

let app;
beforeAll(async () => {
  app = await startTestRuntime();
});
afterAll(() => app.stop());

const allow = (...allowed_origins) => app.admin.put('/api/settings/widget', { allowed_origins });

test('the launcher is a script of under 5 KB', async () => {
  const { headers, body } = await app.visitor().get('/widget.js');
  expect(headers.get('content-type')).toContain('text/javascript');
  expect(Buffer.byteLength(body)).toBeLessThan(5000);
});

test('no site is allowed until the operator names it', async () => {
  const readableFrom = async (origin) =>
    (await app.visitor().get('/api/widget', { origin })).headers.get('access-control-allow-origin');
  expect(await readableFrom('https://shop.example')).toBeNull();
  await allow('https://shop.example');
  expect(await readableFrom('https://shop.example')).toBe('https://shop.example');
  expect(await readableFrom('https://shop.example.net')).toBeNull();
  expect((await app.visitor().get('/api/widget')).body).not.toHaveProperty('allowed_origins');
});

test('a pasted address is reduced to its origin', async () => {
  const saved = await allow(' https://Shop.Example:443/help?a=1 ', 'http://localhost:8080/', 'https://商店.example');
  expect(saved.body.allowed_origins).toEqual([
    'https://shop.example',
    'http://localhost:8080',
    'https://xn--czrs0t.example',
  ]);
});

test.each(['*', 'shop.example', 'https://*.example', 'https://a.example;script-src', 'file:///shop.html', 'null'])(
  '%j is refused as a site',
  async (address) => {
    const { status, body } = await allow(address);
    expect(status).toBe(400);
    expect(body.detail).toContain('such as https://shop.example');
  },
);
