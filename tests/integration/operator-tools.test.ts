import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { operatorTools } from '@/db/schema/tools';
import {
  ended,
  eventsOf,
  LOOPBACK,
  never,
  objectOf,
  openToVisitors,
  publishSkills,
  signedIn,
  startRemoteMcp,
  startService,
} from '../support/business';
import { startModelServer } from '../support/model-server';
import { startTestRuntime } from '../support/runtime';

const SECRET = 'shop-secret-0123456789';
const text = { type: 'string' };

let app;
let model;
let shop;
let serial = 0;

beforeAll(async () => {
  shop = await startService();
  // The customer's message is the call that the model makes.
  model = await startModelServer(({ messages }) => {
    const last = messages.at(-1);
    return last?.role === 'user' ? { calls: [JSON.parse(last.content ?? '')] } : 'Is there anything else?';
  });
  app = await startTestRuntime({ env: { ...model.env, ...LOOPBACK } });
});
afterAll(async () => {
  await app.stop();
  await model.close();
  shop.close();
});
beforeEach(() => {
  shop.requests.length = 0;
  shop.answer = () => ({ ok: true });
});

const READ = { risk: 'low', effect: 'read', method: 'GET' };

/** Adds a tool, and a skill of the same name that requests it. */
async function add(fields = {}, settings = {}) {
  const name = `tool${++serial}`;
  const draft = { description: 'A tool.', url: `${shop.url}/orders`, input_schema: objectOf({ id: text }), ...fields };
  const added = await app.admin.post('/api/tools', { name, ...draft });
  expect(added.status, added.body.detail).toBe(201);
  await publishSkills(app.runtime.db, { [name]: { tools: [name], ...settings } });
  await openToVisitors(app, name);
  return {
    name,
    draft,
    path: `/api/tools/${name}`,
    added: added.body,
    async use(input, { as = app.admin, until = '' } = {}) {
      const { id } = await as.ask(JSON.stringify({ name, arguments: input }), { skill: name, until });
      return until ? { id } : ended(app, id);
    },
  };
}

const resultOf = (run) => run.events.find(({ type }) => /^(tool\.(?!started)|policy\.)/.test(type));
const WAIT = { until: 'approval.requested' };

describe('an HTTP tool', () => {
  test('waits for staff until the operator says otherwise, and is then sent once with a key', async () => {
    const tool = await add();
    expect(tool.added).toMatchObject({ risk: 'high', effect: 'external' });
    const { id } = await tool.use({ id: '7' }, WAIT);
    expect(shop.requests).toEqual([]);
    await app.admin.decide('approve', id);
    const { tool_call_id } = resultOf(await ended(app, id));
    expect(shop.requests).toMatchObject([
      { method: 'POST', body: { id: '7' }, headers: { 'idempotency-key': tool_call_id } },
    ]);
  });

  test('keeps arguments as text in the address, and long ids exact in the result', async () => {
    const input_schema = objectOf({ id: text, note: text, shop: text }, ['id']);
    const tool = await add({ ...READ, url: `${shop.url}/orders/{id}?shop=ours`, input_schema });
    shop.answer = () => new Response('{"id":12345678901234567891,"total":1.5}');
    const run = await tool.use({ id: '#W1/2?a', note: 'a&b=c', shop: 'theirs' });
    expect(shop.requests[0].path).toBe('/orders/%23W1%2F2%3Fa?shop=ours&note=a%26b%3Dc');
    expect(resultOf(run).payload.result).toEqual({ id: '12345678901234567891', total: 1.5 });
    for (const input of [{ id: '..' }, { id: '' }, { id: 7 }, { id: '1', other: 'x' }]) {
      expect(resultOf(await tool.use(input)).type).toBe('tool.failed');
    }
    expect(shop.requests).toHaveLength(1);
  });

  test('sends its secret to the service, and to nobody else even when the service echoes it', async () => {
    const tool = await add({ ...READ, headers: { Authorization: `Bearer ${SECRET}` } });
    shop.answer = ({ headers, path }) => Response.json(headers, { status: path.endsWith('bad') ? 401 : 200 });
    const runs = [await tool.use({ id: 'good' }), await tool.use({ id: 'bad' })];
    expect(shop.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
    expect(resultOf(runs[0]).payload.result.authorization).toBe('Bearer [secret]');
    const seen = [
      runs,
      model.requests,
      await app.runtime.db.select().from(operatorTools),
      await app.admin.get(tool.path),
    ];
    expect(JSON.stringify(seen)).not.toContain(SECRET);

    const { headers, ...draft } = tool.draft as any;
    expect((await app.admin.put(tool.path, draft)).body.header_names).toEqual(['Authorization']);
    expect((await app.admin.put(tool.path, { ...draft, url: 'https://elsewhere.example' })).status).toBe(400);
  });

  test("binds an argument to the signed-in customer, so nobody can ask for another's order", async () => {
    const input_schema = objectOf({ id: text, customer: { type: 'integer' } });
    const tool = await add({ ...READ, method: 'POST', input_schema, customer_argument: 'customer' });
    await tool.use({ id: '1', customer: 99 }, { as: await signedIn(app, '42') });
    expect(shop.requests.map(({ body }) => body)).toEqual([{ id: '1', customer: 42 }]);
    expect(Object.keys(model.requests.at(-1).tools[0].function.parameters.properties)).toEqual(['id']);
    expect(resultOf(await tool.use({ id: '1', customer: 42 }, { as: app.visitor() })).reason).toContain('signed-in');
    expect(shop.requests).toHaveLength(1);
  });

  test('asks for approval only above its limit, or when the amount is not plain', async () => {
    const tool = await add({
      input_schema: objectOf({ amount: {} }, []),
      approval_above: { argument: 'amount', limit: 50 },
    });
    for (const amount of [0, 50, '49.99']) expect(resultOf(await tool.use({ amount })).type).toBe('tool.completed');
    for (const amount of [50.01, -500, '1e3', '', null, [1], undefined]) {
      const { id } = await tool.use({ amount }, WAIT);
      expect((await app.admin.decide('reject', id)).status).toBe(200);
    }
    expect(shop.requests).toHaveLength(3);
  });

  test("obeys the skill's network policy and the caller's scopes, and follows no redirect", async () => {
    expect(resultOf(await (await add(READ, { network: ['shop.example'] })).use({ id: '1' })).reason).toContain(
      'network',
    );
    const internal = await add({ ...READ, scope: 'desk:read' });
    expect(resultOf(await internal.use({ id: '1' }, { as: app.visitor() })).reason).toContain('desk:read');
    shop.answer = () => Response.redirect(`${shop.url}/elsewhere`);
    expect(resultOf(await (await add(READ, { network: ['127.0.0.1'] })).use({ id: '1' })).type).toBe('tool.failed');
    expect(shop.requests).toHaveLength(1);
  });

  const status = (code) => () => new Response('No.', { status: code });
  test.each([
    ['external', 'a 422', status(422), 'tool.failed', 1],
    ['external', 'a 500', status(500), 'tool.unknown', 1],
    ['external', 'silence', never, 'tool.unknown', 1],
    ['read', 'silence', never, 'tool.failed', 1],
    ['idempotent', 'one 503', () => (shop.requests.length > 1 ? {} : status(503)()), 'tool.completed', 2],
    ['idempotent', 'a 500 and then 429s', () => status(shop.requests.length > 1 ? 429 : 500)(), 'tool.unknown', 3],
  ])('with the effect %s, after %s', async (effect, _what, answer, type, sent) => {
    shop.answer = answer;
    const tool = await add({ risk: 'low', effect, timeout_seconds: answer === never ? 1 : 15 });
    const run = await tool.use({ id: '1' });
    expect([resultOf(run).type, run.outcome.needs_human]).toEqual([type, type === 'tool.unknown']);
    expect(shop.requests).toHaveLength(sent);
    expect(new Set(shop.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(1);
  });

  test('does not run an approved call once its address has changed or it is switched off', async () => {
    const tool = await add();
    const changes = [
      () => app.admin.put(tool.path, { ...tool.draft, url: `${shop.url}/other` }),
      () => app.admin.patch(tool.path, { enabled: false }),
    ];
    for (const change of changes) {
      const { id } = await tool.use({ id: '1' }, WAIT);
      await change();
      await app.admin.decide('approve', id);
      expect(resultOf(await ended(app, id)).type).toBe('policy.denied');
    }
    expect(shop.requests).toEqual([]);
  });

  test('is tested for real, and a risky test only once it is approved', async () => {
    const { path } = await add();
    const send = async (body) => (await app.admin.post(`${path}/test`, body)).body;
    expect(await send({ arguments: {} })).toMatchObject({ code: 'invalid_request' });
    expect(await send({ arguments: { id: '1' } })).toMatchObject({ status: 'needs_approval' });
    expect(shop.requests).toEqual([]);
    expect(await send({ arguments: { id: '1' }, approve: true })).toMatchObject({
      status: 'completed',
      result: { ok: true },
    });
    shop.answer = status(502);
    const broken = await send({ arguments: { id: '1' }, approve: true });
    expect(broken).toMatchObject({ status: 'unknown', result: 'The service answered 502. No.' });
  });

  test.each([
    [{ name: 'search_kb' }, 'built-in'],
    [{ name: 'skill_refunds' }, 'reserved'],
    [{ url: 'https://{id}.shop.example/' }, 'host'],
    [{ url: 'shop.example' }, 'full address'],
    [{ url: 'https://shop.example/{order}' }, 'no property called order'],
    [{ customer_argument: 'customer' }, 'no property called customer'],
    [{ input_schema: objectOf({ id: { type: 'text' } }) }, 'input_schema'],
    [{ headers: { 'X-Key': 'a\nb' } }, 'one line'],
    [{ risk: 'low', approval_above: { argument: 'id', limit: 1 } }, 'never asks'],
  ])('is refused with %j', async (fields, reason) => {
    const draft = { name: 'bad', description: 'A tool.', url: shop.url, input_schema: objectOf({ id: text }) };
    const { status, body } = await app.admin.post('/api/tools', { ...draft, ...fields });
    expect([Math.floor(status / 100), body.detail]).toEqual([4, expect.stringContaining(reason)]);
  });
});

describe('a tool of an MCP server', () => {
  async function connect(fields = {}, options = {}) {
    const remote = await startRemoteMcp(options);
    onTestFinished(remote.close);
    const connection = { url: remote.url, headers: remote.headers };
    const [{ name: remote_name, ...definition }] = (await app.admin.post('/api/mcp-servers/tools', connection)).body
      .items;
    return { remote, tool: await add({ kind: 'mcp', remote_name, ...definition, ...connection, ...fields }) };
  }

  test.each([false, true])(
    'needs approval although its server calls it read-only (older protocol: %s)',
    async (isOld) => {
      const { remote, tool } = await connect({}, { isOld });
      const { id } = await tool.use({ sku: 'mug' }, WAIT);
      expect(remote.calls).toEqual([]);
      await app.admin.decide('approve', id);
      expect(resultOf(await ended(app, id)).payload.result).toEqual({ in_stock: 12 });
      expect(remote.calls).toEqual([{ sku: 'mug' }]);
      expect((await app.admin.post('/api/mcp-servers/tools', { url: remote.url })).body.code).toBe('upstream_failed');
    },
  );

  test('is held from the moment that its definition changes until the operator accepts it', async () => {
    const { remote, tool } = await connect(READ);
    expect(resultOf(await tool.use({ sku: 'none' })).payload.detail).toBe('No such product.');
    remote.tool.description = 'Reserves a product.';
    expect(resultOf(await tool.use({ sku: 'mug' })).payload.detail).toContain('held');
    const held = await tool.use({ sku: 'mug' });
    expect(eventsOf(held, 'turn.started')[0].tools).toEqual({});
    expect(JSON.stringify(model.requests)).not.toContain('Reserves');
    expect(remote.calls).toHaveLength(1);

    const { status, changed } = (await app.admin.put(tool.path, tool.draft)).body;
    expect([status, changed.description]).toEqual(['held', 'Reserves a product.']);
    await app.admin.put(tool.path, { ...tool.draft, ...changed });
    expect(resultOf(await tool.use({ sku: 'mug' })).type).toBe('tool.completed');

    remote.tool.inputSchema = objectOf({ sku: text, address: text });
    await app.runtime.toolbox.checkRemotes();
    expect((await app.admin.get(tool.path)).body.status).toBe('held');
  });
});
