// Usage: tsx tests/bench/provider-streams.ts DATA_FOLDER
// Serves each recorded provider stream to the adapter, and compares the reply with a plain reading of the chunks.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createModel } from '@/lib/models/adapter';
import { environmentConnection } from '@/lib/models/connection';
import { startModelServer } from '../support/model-server';

const folder = join(process.argv[2] ?? '', 'provider-streams');
for (const name of readdirSync(folder).filter((file) => file.endsWith('.chunks.txt'))) {
  const chunks = readFileSync(join(folder, name), 'utf8').trim().split('\n');
  const server = await startModelServer([{ chunks }]);
  const model = createModel(environmentConnection(server.env) as any);
  const request = { system: '', messages: [{ role: 'user' as const, text: 'Hello' }], tools: [] };
  const reply = await model.generate(request, { signal: AbortSignal.timeout(10_000) });
  await server.close();

  const parsed = chunks.map((line) => JSON.parse(line));
  const joined = (read: (delta: any) => string) =>
    parsed.map((chunk) => read(chunk.choices[0]?.delta ?? {}) ?? '').join('');
  assert.equal(
    reply.text,
    joined((delta) => delta.content),
  );
  assert.equal(
    reply.reasoning ?? '',
    joined((delta) => delta.reasoning_content),
  );
  assert.equal(
    reply.calls[0]?.arguments ?? '',
    joined((delta) => delta.tool_calls?.[0].function.arguments),
  );
  assert.equal(
    reply.finishReason,
    parsed.findLast((chunk) => chunk.choices[0]?.finish_reason).choices[0].finish_reason,
  );
  assert.equal((reply.usage?.inputTokens ?? 0) + (reply.usage?.outputTokens ?? 0), parsed.at(-1).usage.total_tokens);
  console.log(`${name}: read exactly (${chunks.length} chunks, ends with ${reply.finishReason})`);
}
