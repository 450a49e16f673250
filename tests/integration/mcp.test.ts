import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { LONG_TEXT, ODD_TEXT } from '../support/openapi-requests';
import { startTestRuntime } from '../support/runtime';

const ACCEPT = { accept: 'application/json, text/event-stream' };
const call = (name, input?) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } });

let app;
beforeAll(async () => {
  app = await startTestRuntime();
});
afterAll(() => app.stop());

const newKey = async (...scopes) => (await app.admin.post('/api/keys', { name: 'MCP', scopes })).body.key;
const ticketsAbout = async (subject) =>
  (await app.admin.get('/api/tickets')).body.items.filter((ticket) => ticket.subject === subject);

describe.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', { pin: '2026-07-28' }],
])('the official client on %s', (revision, mode: any) => {
  async function connect(...scopes) {
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    const requestInit = { headers: { authorization: `Bearer ${await newKey(...scopes)}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', app.url), { requestInit }));
    onTestFinished(() => client.close());
    return { client, use: (name, input): Promise<any> => client.callTool({ name, arguments: input }) };
  }

  test('a kb:read key searches and reads, and is not offered tickets', async () => {
    const { client, use } = await connect('kb:read');
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    const { tools } = await client.listTools();
    expect(tools.map((tool) => [tool.name, tool.annotations.readOnlyHint])).toEqual([
      ['search_kb', true],
      ['get_article', true],
    ]);
    const { passages } = (await use('search_kb', { query: 'How long do refunds take?' })).structuredContent;
    expect(passages.map((passage) => passage.document_id)).toContain('sample-refunds');
    expect((await use('get_article', { document_id: 'sample-refunds' })).content[0].text).toContain('30 days');
    expect((await use('get_article', { document_id: 'none' })).isError).toBe(true);
    expect(await use('search_kb', { query: 7 })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('query') }],
    });
    await expect(use('review_diff', {})).rejects.toThrow('no such tool');
  });

  test('a ticket waits for staff, is made once however often it is asked for, and stays with its key', async () => {
    const { use } = await connect('ticket:write');
    const ticket = { subject: `Broken lamp ${revision}`, description: 'It arrived in pieces.' };
    const repeats = await Promise.all([1, 2, 3].map(() => use('create_support_ticket', ticket)));
    const { pending_id } = repeats[0].structuredContent;
    expect(repeats.map((repeat) => repeat.structuredContent)).toMatchObject(
      Array(3).fill({ status: 'pending', pending_id }),
    );
    expect((await use('get_ticket_status', { ticket_id: pending_id })).structuredContent.status).toMatch(/pending/);
    expect(await ticketsAbout(ticket.subject)).toEqual([]);

    await app.admin.decide('approve', pending_id);
    const types = (await app.admin.events(pending_id)).map((event) => event.type);
    expect(types).toEqual(expect.arrayContaining(['approval.requested', 'approval.resolved', 'tool.completed']));
    const again = await use('create_support_ticket', ticket);
    const [made, ...others] = await ticketsAbout(ticket.subject);
    expect(others).toEqual([]);
    expect(again.content[0].text).toContain(made.id);
    expect((await use('get_ticket_status', { ticket_id: pending_id })).content[0].text).toContain(made.id);

    const stranger = await connect('ticket:write');
    for (const ticket_id of [pending_id, made.id]) {
      expect((await stranger.use('get_ticket_status', { ticket_id })).content[0].text).not.toContain('lamp');
    }
  });

  test('a rejected ticket is reported as such, and an idempotency key belongs to one request', async () => {
    const { use } = await connect('ticket:write');
    const ticket = { subject: `Unwanted ${revision}`, description: 'No.', idempotency_key: 'one' };
    const { pending_id } = (await use('create_support_ticket', ticket)).structuredContent;
    expect((await use('create_support_ticket', { ...ticket, description: 'Other.' })).isError).toBe(true);
    await app.admin.decide('reject', pending_id);
    await app.admin.events(pending_id);
    expect((await use('create_support_ticket', ticket)).isError).toBe(true);
    expect((await use('get_ticket_status', { ticket_id: pending_id })).content[0].text).toMatch(/rejected/);
    expect(await ticketsAbout(ticket.subject)).toEqual([]);
    expect((await use('create_support_ticket', { ...ticket, idempotency_key: 'two' })).structuredContent.status).toBe(
      'pending',
    );
  });

  test('published skills are prompts and resources, for those who may download them', async () => {
    await app.admin.patch('/api/skills/code-review', { open_download: false });
    const { client } = await connect('kb:read');
    const names = (await client.listPrompts()).prompts.map((prompt) => prompt.name);
    expect(names).toContain('customer-support');
    expect(names).not.toContain('code-review');
    const { messages } = await client.getPrompt({ name: 'customer-support', arguments: { message: 'Hello' } });
    expect(messages).toMatchObject([
      { content: { text: expect.stringContaining('# Customer') } },
      { content: { text: 'Hello' } },
    ]);
    for (const { uri } of (await client.listResources()).resources) {
      expect((await client.readResource({ uri })).contents).toMatchObject([{ uri, text: expect.stringMatching(/\w/) }]);
    }
    const uri = 'skill://code-review/SKILL.md';
    await expect(client.readResource({ uri })).rejects.toThrow();
    expect((await (await connect('skills:read')).client.readResource({ uri })).contents).toHaveLength(1);
  });
});

test('a missing token, a bad one and a foreign origin are refused', async () => {
  const search = call('search_kb', { query: 'refund' });
  for (const caller of [app.visitor(), app.bearer('wrong')]) {
    const { status, headers } = await caller.post('/mcp', search, ACCEPT);
    expect([status, headers.get('www-authenticate')]).toEqual([401, expect.stringMatching(/^Bearer/)]);
  }
  expect((await app.admin.post('/mcp', search, { ...ACCEPT, origin: 'https://elsewhere.example' })).status).toBe(403);
  expect((await app.admin.post('/mcp', search, { ...ACCEPT, origin: app.url })).status).toBe(200);
});

test('too little scope is a 403 and a recorded denial, logged without the key', async () => {
  const key = await newKey('kb:read');
  const logged = vi.spyOn(app.runtime.log, 'info');
  const { status, headers } = await app
    .bearer(key)
    .post('/mcp', call('create_support_ticket', { subject: 'a', description: 'b' }), ACCEPT);
  expect(status).toBe(403);
  expect(headers.get('www-authenticate')).toBe('Bearer error="insufficient_scope", scope="ticket:write"');

  const [entry] = logged.mock.calls.at(-1) as any;
  expect(entry).toMatchObject({
    scope: 'ticket:write',
    client: expect.stringMatching(/^key:\*{3}\w{5}$/),
    status: 'denied',
  });
  const events = await app.admin.events(entry.run_id);
  expect(events.map((event) => event.type)).toContain('policy.denied');
  expect(JSON.stringify([logged.mock.calls, events])).not.toContain(key);
});

test('malformed messages and arguments get an answer that says what is wrong', async () => {
  const texts = ['', ODD_TEXT, LONG_TEXT, null, { deep: [] }];
  const calls = texts.flatMap((text) => [
    call('search_kb', { query: text }),
    call('get_article', { document_id: text }),
    call('get_ticket_status', { ticket_id: text }),
    call('create_support_ticket', { subject: text, description: text, idempotency_key: text }),
    call(text, text),
    { ...call(text), method: 'prompts/get' },
  ]);
  for (const message of [...calls, null, [], {}, [call('search_kb', { query: 'refund' }), 7]]) {
    const { status, body } = await app.admin.post('/mcp', message, ACCEPT);
    expect(status).toBeLessThan(500);
    expect(JSON.stringify(body)).not.toMatch(/on our side|Failed query/);
  }
});

test('tool calls are rate-limited', async () => {
  await app.admin.patch('/api/limits', { tool_calls_per_minute: 1 });
  const caller = app.bearer(await newKey('kb:read'));
  const answers = await Promise.all(
    [1, 2, 3].map(() => caller.post('/mcp', call('search_kb', { query: 'refund' }), ACCEPT)),
  );
  expect(answers.map(({ status }) => status)).toEqual(expect.arrayContaining([200, 429]));
});
