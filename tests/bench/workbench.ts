// Times the workbench's lists over 100,000 runs, made by copying two real ones.
// Usage: tsx tests/bench/workbench.ts [embedded|server] [runs]
import { getTableColumns, sql } from 'drizzle-orm';
import { runs } from '@/db/schema/runs';
import { createTestDatabase } from '../support/database';
import { startTestRuntime } from '../support/runtime';

const [kind = 'embedded', count = '100000'] = process.argv.slice(2);
const database = await createTestDatabase(kind as any);
const vouch = await startTestRuntime({ database });
const { db, knowledge } = vouch.runtime;
const save = (days) =>
  knowledge.saveArticles([
    { id: 'refunds', title: 'Refund window', markdown: `Ask for a refund within ${days} days.` },
  ]);

async function copy(id, copies) {
  const changed = {
    id: `id || n`,
    message: `message || ' ' || md5((n % 700)::text)`,
    finished_at: `finished_at - n * interval '10 seconds'`,
  };
  const columns = Object.keys(getTableColumns(runs)).map((name) =>
    name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  );
  await db.execute(
    sql.raw(`insert into runs (${columns}) select ${columns.map((name) => changed[name] ?? name)}
      from runs, generate_series(1, ${copies}) n where id = '${id}'`),
  );
  await db.execute(
    sql.raw(`insert into events select run_id || n, seq, type, at, envelope, payload
      from events, generate_series(1, ${copies}) n where run_id = '${id}' and (seq <= 3 or type = 'run.completed')`),
  );
}

await save(30);
const refused = await vouch.admin.ask('Do you sell gift cards?');
const answered = await vouch.admin.ask('What is the refund window?');
await copy(refused.id, Number(count) * 0.2);
await copy(answered.id, Number(count) * 0.8);
// The first call indexes every citation at once, which a running product does every five minutes.
await vouch.admin.get('/api/knowledge/workbench/recalls');
await db.execute(sql`analyze`);

async function time(path) {
  const times = [];
  for (let n = 0; n < 10; n++) {
    const start = performance.now();
    const { status } = await vouch.admin.get(`/api/knowledge/workbench/${path}`);
    if (status !== 200) throw new Error(`${path} answered ${status}`);
    times.push(Math.round(performance.now() - start));
  }
  times.sort((a, b) => a - b);
  return { 'median, ms': times[5], 'slowest of 10, ms': times[9] };
}

const results = {
  questions: await time('questions'),
  refused: await time('refused'),
  'recalls, none due': await time('recalls'),
};
await save(14);
console.table({
  ...results,
  'recalls, all due': await time('recalls'),
  "an article's answers": await time('recalls/refunds'),
});
await vouch.stop();
await database.drop();
