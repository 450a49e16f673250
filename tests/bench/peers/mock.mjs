// Stateless OpenAI-compatible Chat Completions server (streaming only, loopback).
// /v1 has zero think time, so its chunks arrive in one burst. /paced/v1 sends a token every 10 ms.
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { QUESTION, TICKET_PREFIX, TOKENS } from './shared.mjs';

let requests = 0;
const textOf = (content) => (typeof content === 'string' ? content : content.map((p) => p.text).join(''));

async function respond(req, res, body) {
  requests++;
  const last = JSON.parse(body).messages.at(-1);
  const head = `data: {"id":"chatcmpl-${randomUUID()}","object":"chat.completion.chunk","created":1,"model":"mock",`;
  const chunk = (delta, finish = null) =>
    res.write(
      `${head}"choices":[{"index":0,"delta":${JSON.stringify(delta)},"finish_reason":${JSON.stringify(finish)}}]}\n\n`,
    );
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  if (last.role === 'tool') {
    for (const [i, content] of TOKENS.entries()) {
      chunk(i ? { content } : { role: 'assistant', content });
      if (req.url.startsWith('/paced')) await sleep(10);
    }
    chunk({}, 'stop');
  } else {
    const text = textOf(last.content);
    const subject = text.match(new RegExp(`${TICKET_PREFIX}[\\w-]+`))?.[0];
    const [name, args] = subject ? ['create_support_ticket', { subject }] : ['search_kb', { query: QUESTION }];
    const call = {
      index: 0,
      id: `call_${randomUUID().slice(-12)}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    };
    chunk({ role: 'assistant', tool_calls: [call] });
    chunk({}, 'tool_calls');
  }
  res.end(
    `${head}"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":60,"total_tokens":160}}\n\ndata: [DONE]\n\n`,
  );
}

const server = http.createServer({ keepAliveTimeout: 600_000 }, (req, res) => {
  let body = '';
  req
    .setEncoding('utf8')
    .on('data', (d) => (body += d))
    .on('end', () => respond(req, res, body));
});
server.listen(0, '127.0.0.1', () => process.send({ port: server.address().port }));
process.on('message', () => process.send({ requests, cpu: process.cpuUsage() }));
process.on('disconnect', () => process.exit());
