import { SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startTestRuntime } from '../support/runtime';
import { createStaff } from '../support/staff';

let app;
beforeAll(async () => {
  app = await startTestRuntime();
});
afterAll(() => app.stop());

const arrive = (headers = {}) => app.visitor().post('/api/visitors', undefined, headers);

describe('visitors', () => {
  it('are known again by the cookie, or by the same token as a Bearer', async () => {
    const visitor = app.visitor();
    const { body, headers } = await visitor.post('/api/visitors');
    expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax$/);
    expect((await visitor.post('/api/visitors')).body).toEqual(body);
    expect((await app.bearer(headers.get('vouch-visitor')).get('/api/me')).body).toEqual(body);
    expect((await arrive()).body.id).not.toBe(body.id);
  });

  it('get a Secure cookie over https', async () => {
    expect((await arrive({ 'x-forwarded-proto': 'https' })).headers.get('set-cookie')).toContain('Secure');
  });

  it('are not made out of bad credentials', async () => {
    const [first, second] = [await arrive(), await arrive()];
    const forged = `${first.body.id}.${second.headers.get('vouch-visitor').split('.')[1]}`;
    const cookie = `${first.headers.get('set-cookie').split('=')[0]}=${forged}`;
    const bad = ['Bearer', 'Bearer vouch_none', 'Bearer a.b.c', 'Token abc', `Bearer ${forged}`];
    for (const headers of [...bad.map((authorization) => ({ authorization })), { cookie }]) {
      const answer = await arrive(headers);
      expect([answer.status, answer.headers.get('vouch-visitor')]).toEqual([401, null]);
    }
  });

  it("get past a proxy's Basic credentials and another installation's cookie", async () => {
    expect((await arrive({ authorization: 'Basic dTpw', cookie: 'vouch_visitor_zzzzzz=vis_1.x' })).status).toBe(200);
  });
});

describe('writes with a cookie', () => {
  it('are refused when another site caused them', async () => {
    const owner = await createStaff(app.url);
    const write = async (headers) => (await owner.post('/api/keys', { name: 'k', scopes: [] }, headers)).status;
    expect(await write({ origin: 'https://shop.example' })).toBe(403);
    expect(await write({ origin: 'http://127.0.0.1:1' })).toBe(403);
    expect(await write({ origin: 'null' })).toBe(403);
    expect(await write({ origin: 'https://shop.example', 'x-forwarded-host': 'shop.example' })).toBe(403);
    expect(await write({ 'sec-fetch-site': 'cross-site' })).toBe(403);
    expect(await write({ 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await write({ origin: app.url })).toBe(201);
    expect(await write({})).toBe(201);
    // As behind a proxy that rewrites Host.
    expect(await write({ origin: 'https://help.example', 'sec-fetch-site': 'same-origin' })).toBe(201);
  });

  it("cannot replace a visitor's cookie from another site", async () => {
    expect((await arrive({ origin: 'https://shop.example' })).body.code).toBe('foreign_origin');
  });
});

describe('customers', () => {
  const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
  const sign = (secret, claims = {}, alg = 'HS256') =>
    new SignJWT({ sub: 'c-1', exp: inSeconds(600), ...claims }).setProtectedHeader({ alg }).sign(Buffer.from(secret));
  const me = async (token) => app.bearer(await token).get('/api/me');
  const rotate = async (body?) => (await app.admin.post('/api/customer-secret', body)).body.secret;

  it('do not exist until there is a secret', async () => {
    expect((await app.admin.get('/api/customer-secret')).body.secret).toBeNull();
    expect((await me(sign('undefined'))).status).toBe(401);
  });

  it('are who the host signed, with no more rights than a visitor', async () => {
    const secret = await rotate();
    const { body } = await me(sign(secret, { sub: 42, name: '王芳', email: null, scopes: ['keys:write'] }));
    expect(body).toEqual({ kind: 'customer', id: '42', name: '王芳', scopes: (await arrive()).body.scopes });
    const stored = await app.runtime.database.query('select value::text from preferences', []);
    expect(JSON.stringify(stored)).not.toContain(secret);
  });

  it('are refused with a token that is expired, long-lived, incomplete or signed otherwise', async () => {
    const secret = await rotate();
    const badClaims = [
      { exp: inSeconds(-60) },
      { exp: Date.now() },
      { exp: undefined },
      { sub: undefined },
      { sub: 'a\0' },
    ];
    const tokens = [
      ...badClaims.map((claims) => sign(secret, claims)),
      sign('another secret'),
      sign(secret, {}, 'HS512'),
      new UnsecuredJWT({ sub: 'c-1', exp: inSeconds(600) }).encode(),
    ];
    for (const token of tokens) expect((await me(token)).status).toBe(401);
  });

  it('outlive a rotation only for the overlap that was asked for', async () => {
    const first = await rotate();
    const second = await rotate({ overlap_hours: 1 });
    for (const secret of [first, second]) expect((await me(sign(secret))).status).toBe(200);
    await rotate();
    for (const secret of [first, second]) expect((await me(sign(secret))).status).toBe(401);
  });
});
