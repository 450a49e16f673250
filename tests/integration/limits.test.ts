import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { limitCounters } from '@/db/schema/auth';
import { createTestDatabase, testDatabaseKind } from '../support/database';
import { startTestRuntime } from '../support/runtime';

let database;
let app;
beforeAll(async () => {
  database = await createTestDatabase();
  app = await startTestRuntime({ database });
});
afterAll(async () => {
  await app.stop();
  await database.drop();
});

const limits = () => app.runtime.auth.limits;
const caller = (kind, id) => ({ kind, id, scopes: [] });
const usage = (cost_usd, tokens = 0) => ({ cost_usd, input_tokens: tokens, output_tokens: 0 });
const admitted = async (attempts) =>
  (await Promise.allSettled(attempts)).filter(({ status }) => status === 'fulfilled');
const endWindows = () => app.runtime.db.update(limitCounters).set({ expiresAt: new Date(0) });

async function set(change) {
  expect((await app.admin.patch('/api/limits', change)).body).toMatchObject(change);
}

describe('limits', () => {
  it('admit exactly the allowance of messages sent together, until the window ends', async () => {
    await set({ messages_per_hour: 3 });
    const burst = (principal) => admitted(Array.from({ length: 8 }, () => limits().admitMessage(principal)));
    expect(await burst(caller('visitor', 'a'))).toHaveLength(3);
    expect(await burst(caller('customer', 'a'))).toHaveLength(3);
    expect(await burst(caller('key', 'a'))).toHaveLength(8);
    await endWindows();
    expect(await burst(caller('visitor', 'a'))).toHaveLength(3);
  });

  it('skip the wait for the disk only in their own statement', async () => {
    await limits().admitMessage(caller('visitor', 'b'));
    const setting = await app.runtime.database.query("select current_setting('synchronous_commit') as value", []);
    expect(setting[0].value).toBe('on');
  });

  it('count tool calls for each key', async () => {
    await set({ tool_calls_per_minute: 2 });
    expect(await admitted([...'aaab'].map((id) => limits().admitToolCall(caller('key', id))))).toHaveLength(3);
  });

  it('count new visitors by address, whatever the caller says was forwarded', async () => {
    await set({ new_visitors_per_hour: 1 });
    const known = app.visitor();
    await known.post('/api/visitors');
    const refused = await app.visitor().post('/api/visitors', {}, { 'x-forwarded-for': '203.0.113.9' });
    expect([refused.status, refused.body.code]).toEqual([429, 'rate_limited']);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await known.post('/api/visitors')).status).toBe(200);
  });

  it("free a stream's place when it closes", async () => {
    await set({ open_streams: 1 });
    const release = await limits().openStream(caller('visitor', 'a'));
    await expect(limits().openStream(caller('visitor', 'a'))).rejects.toMatchObject({ status: 429 });
    release();
    (await limits().openStream(caller('visitor', 'a')))();
  });

  it('refuse a misspelt or negative setting', async () => {
    expect((await app.admin.patch('/api/limits', { daily_cost: 1 })).status).toBe(400);
    expect((await app.admin.patch('/api/limits', { open_streams: -1 })).status).toBe(400);
  });

  it('withhold the model at the off switch and at either cap, also after a restart', async () => {
    await set({ models_enabled: false });
    expect(limits().mayUseModel()).toBe(false);
    await set({ models_enabled: true, daily_cost_usd: 1, daily_tokens: 1000 });
    limits().recordSpending(usage(0.75, 5000));
    expect(limits().mayUseModel()).toBe(true);
    limits().recordSpending(usage(0, 1000));
    expect(limits().mayUseModel()).toBe(false);
    await set({ daily_tokens: 2000 });
    limits().recordSpending(usage(0.25));

    await app.stop();
    app = await startTestRuntime({ database });
    expect(limits().status()).toMatchObject({ spent_today: { cost_usd: 1, tokens: 1000 }, cap_reached: true });
    expect(limits().mayUseModel()).toBe(false);
  });

  it('allow the model again the next day', () => {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 86_400_000);
    const mayUseModel = limits().mayUseModel();
    clock.mockRestore();
    expect(mayUseModel).toBe(true);
  });

  it.runIf(testDatabaseKind === 'server')('and visitors are shared by all instances', async () => {
    await endWindows();
    const peer = await startTestRuntime({ database });
    onTestFinished(() => peer.stop());
    const theirs = peer.runtime.auth.limits;

    const { body, headers } = await app.visitor().post('/api/visitors');
    expect((await peer.bearer(headers.get('vouch-visitor')).get('/api/me')).body).toEqual(body);
    expect(await peer.runtime.auth.ownerLink()).toBe(await app.runtime.auth.ownerLink());
    expect((await peer.visitor().post('/api/visitors')).status).toBe(429);
    expect(await admitted([limits(), theirs, limits(), theirs].map((one) => one.admitMessage(body)))).toHaveLength(3);

    const release = await limits().openStream(body);
    limits().recordSpending(usage(2));
    const mayOpen = async () => (await admitted([theirs.openStream(body).then((close) => close())])).length > 0;
    await expect.poll(mayOpen).toBe(false);
    await expect.poll(theirs.mayUseModel).toBe(false);
    release();
    await expect.poll(mayOpen).toBe(true);
  });
});
