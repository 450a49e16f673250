// Floor 2: a bare loop over an append-only event table. A support turn is 1 read, 10 rows and 4 commits.
// It has no leases, recovery, NOTIFY or validation: it is a bound, not a product.
//   group: appends of concurrent runs share one INSERT and one commit.
//   raw:   node:http and JSON.parse take the place of the provider's doStream.
// Tokens reach the caller at once and are stored in batches, at most one every 100 ms.
import http from 'node:http';
import { createOpenAI } from '@ai-sdk/openai';
import postgres from 'postgres';
import { z } from 'zod';
import { DATABASE_URL, MODEL_URL, mapTools, SYSTEM, TOOLS } from '../shared.mjs';

const TOKEN_BATCH_MS = 100;
const specs = Object.values(
  mapTools((t, name) => ({ name, description: t.description, parameters: z.toJSONSchema(t.schema) })),
);
const promptOf = (events, shapes) => [
  { role: 'system', content: SYSTEM },
  ...events.filter((e) => shapes[e.type]).map((e) => shapes[e.type](e.data)),
];

/** Both model clients are (events, onToken) => the tool call, if there is one. */
function providerClient() {
  const model = createOpenAI({ apiKey: 'mock', baseURL: MODEL_URL }).chat('mock');
  const tools = specs.map(({ parameters, ...spec }) => ({ type: 'function', ...spec, inputSchema: parameters }));
  const shapes = {
    user: ({ text }) => ({ role: 'user', content: [{ type: 'text', text }] }),
    answer: ({ text }) => ({ role: 'assistant', content: [{ type: 'text', text }] }),
    call: (c) => ({
      role: 'assistant',
      content: [{ type: 'tool-call', toolCallId: c.id, toolName: c.name, input: c.input }],
    }),
    result: (r) => ({
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: r.id, toolName: r.name, output: { type: 'text', value: r.value } }],
    }),
  };
  return async (events, onToken) => {
    let call;
    for await (const part of (await model.doStream({ prompt: promptOf(events, shapes), tools })).stream) {
      if (part.type === 'text-delta') onToken(part.delta);
      else if (part.type === 'tool-call')
        call = { id: part.toolCallId, name: part.toolName, input: JSON.parse(part.input) };
      else if (part.type === 'error') throw part.error;
    }
    return call;
  };
}

function rawClient() {
  const agent = new http.Agent({ keepAlive: true });
  const tools = specs.map((spec) => ({ type: 'function', function: spec }));
  const shapes = {
    user: ({ text }) => ({ role: 'user', content: text }),
    answer: ({ text }) => ({ role: 'assistant', content: text }),
    call: (c) => ({
      role: 'assistant',
      tool_calls: [{ id: c.id, type: 'function', function: { name: c.name, arguments: JSON.stringify(c.input) } }],
    }),
    result: (r) => ({ role: 'tool', tool_call_id: r.id, content: r.value }),
  };
  return (events, onToken) =>
    new Promise((resolve, reject) => {
      let rest = '',
        call;
      const onData = (data) => {
        const frames = (rest + data).split('\n\n');
        rest = frames.pop();
        for (const frame of frames) {
          const delta = frame === 'data: [DONE]' ? null : JSON.parse(frame.slice(6)).choices[0]?.delta;
          if (delta?.content) onToken(delta.content);
          const c = delta?.tool_calls?.[0]; // the mock sends a call in one piece
          if (c) call = { id: c.id, name: c.function.name, input: JSON.parse(c.function.arguments) };
        }
      };
      http
        .request(
          `${MODEL_URL}/chat/completions`,
          { method: 'POST', agent, headers: { 'content-type': 'application/json' } },
          (res) =>
            res
              .setEncoding('utf8')
              .on('data', onData)
              .on('end', () => resolve(call))
              .on('error', reject),
        )
        .on('error', reject)
        .end(JSON.stringify({ model: 'mock', stream: true, messages: promptOf(events, shapes), tools }));
    });
}

export default async function ({ group, raw }) {
  const sql = postgres(DATABASE_URL, { onnotice() {} });
  await sql`create table if not exists events (thread uuid, seq int, type text not null, data jsonb not null,
    at timestamptz not null default now(), primary key (thread, seq))`;
  const callModel = raw ? rawClient() : providerClient();
  const load = async (thread) => [...(await sql`select type, data from events where thread = ${thread} order by seq`)];
  const insert = (rows) =>
    sql`insert into events (thread, seq, type, data)
    select * from jsonb_to_recordset(${sql.json(rows)}) as r(thread uuid, seq int, type text, data jsonb)`.execute();

  let next,
    inFlight = Promise.resolve();
  function insertGrouped(rows) {
    if (!next) {
      const batch = (next = { rows: [] });
      batch.done = inFlight.then(() => ((next = undefined), insert(batch.rows)));
      inFlight = batch.done.catch(() => {});
    }
    next.rows.push(...rows);
    return next.done;
  }
  const append = (thread, events, ...added) =>
    (group ? insertGrouped : insert)(
      added.map(([type, data = {}]) => ({ thread, seq: events.push({ type, data }), type, data })),
    );

  async function runTool(thread, events, { id, name, input }) {
    await append(thread, events, ['result', { id, name, value: await TOOLS[name].run(input) }], ['model_started']);
  }

  async function loop(thread, events, onToken) {
    for (let step = 0; step < 5; step++) {
      let text = '',
        stored = 0,
        storedAt;
      const writes = [];
      const unstored = () => ['tokens', { text: text.slice(stored, (stored = text.length)) }];
      const call = await callModel(events, (token) => {
        text += token;
        onToken(token);
        if (performance.now() - (storedAt ??= performance.now()) < TOKEN_BATCH_MS) return;
        storedAt = performance.now();
        writes.push(append(thread, events, unstored()));
      });
      await Promise.all(writes);
      if (!call) return void (await append(thread, events, unstored(), ['answer', { text }], ['run_finished']));
      const gated = TOOLS[call.name].needsApproval;
      await append(thread, events, ['call', call], [gated ? 'approval_requested' : 'tool_started', { id: call.id }]);
      if (gated) return { thread };
      await runTool(thread, events, call);
    }
  }

  return {
    async turn(thread, text, onToken) {
      const events = await load(thread);
      await append(thread, events, ['run_started'], ['user', { text }], ['model_started']);
      return loop(thread, events, onToken);
    },
    async approve({ thread }, onToken) {
      const events = await load(thread);
      if (events.at(-1).type !== 'approval_requested') throw new Error('not paused');
      const call = events.at(-2).data;
      await append(thread, events, ['approved'], ['tool_started', { id: call.id }]);
      await runTool(thread, events, call);
      return loop(thread, events, onToken);
    },
  };
}
