// Times the command line, MCP calls, backup and restore. VOUCH_TEST_DB=server uses TEST_DATABASE_URL.
// Usage: tsx tests/bench/entrances.ts [RUNS_IN_THE_BACKUP]
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { createTestDatabase } from '../support/database';
import { added } from '../support/diffs';
import { spawnVouch } from '../support/product';
import { startTestRuntime } from '../support/runtime';

const runs = Number(process.argv[2] ?? 10_000);
const folder = mkdtempSync(join(tmpdir(), 'vouch-bench-'));

async function time(name: string, repeats: number, work: () => Promise<unknown>) {
  const times = [];
  for (let count = 0; count < repeats; count++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  console.log(`${name}: ${times.sort((a, b) => a - b)[repeats >> 1].toFixed(1)} ms, median of ${repeats}`);
}

async function vouch(args: string[], env = {}) {
  const { code, stdout, stderr } = await spawnVouch(args, env).exited;
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

await vouch(['--help']);
await time('vouch --help', 9, () => vouch(['--help']));
for (const files of [100, 1000]) {
  const lines = Array.from(
    { length: 100 },
    (_, line) => `  const token${line} = await read(request, "field-${line}");`,
  );
  const diff = join(folder, 'change.diff');
  writeFileSync(diff, Array.from({ length: files }, (_, file) => added(`src/file${file}.ts`, lines)).join(''));
  await time(`vouch review, ${files * 100} lines`, 3, () => vouch(['review', '--diff', diff, '--out', folder]));
}

const [source, target] = [await createTestDatabase(), await createTestDatabase()];
const app = await startTestRuntime({ database: source });
const params = { name: 'search_kb', arguments: { query: 'How long do refunds take?' } };
const accept = 'application/json, text/event-stream';
await time('MCP search_kb', 201, () =>
  app.admin.post('/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params }, { accept }),
);

// Copies of one real answered run, each in a conversation of its own.
const run = await app.admin.ask('How long do refunds take?');
const copies = {
  conversations: ['id', run.conversation_id, `'id', id || n`],
  runs: ['id', run.id, `'id', id || n, 'conversation_id', conversation_id || n`],
  events: ['run_id', run.id, `'run_id', run_id || n`],
};
for (const [table, [column, id, changes]] of Object.entries(copies)) {
  await app.runtime.db.execute(
    sql.raw(`insert into ${table} select copy.* from ${table} original, generate_series(1, ${runs}) n,
      jsonb_populate_record(original, jsonb_build_object(${changes.replace(/(\w+) \|\|/g, 'original.$1 ||')})) copy
      where original.${column} = '${id}'`),
  );
}
await app.stop();

const file = join(folder, 'backup.jsonl.gz');
await time(`vouch backup, ${runs} runs`, 1, async () =>
  console.log((await vouch(['backup', file], source.env)).trim()),
);
await time(`vouch restore, ${(statSync(file).size / 1e6).toFixed(1)} MB`, 1, () =>
  vouch(['restore', file], target.env),
);
await Promise.all([source.drop(), target.drop()]);
rmSync(folder, { recursive: true });
