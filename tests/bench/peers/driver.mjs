// node driver.mjs <speed|paced|storage|faults|profile> [contender ...]      (Linux; run ./pg.sh start first)
// Prints tables and writes results/<phase>.json. ROUNDS, SECONDS_PER_CELL and WARM_SECONDS tune it.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const CONTENDERS = {
  langgraph: { file: 'langgraph', options: {}, peer: true },
  langgraph_sync: { file: 'langgraph', options: { durability: 'sync' }, peer: true },
  mastra: { file: 'mastra', options: {}, peer: true },
  mastra_durable: { file: 'mastra', options: { durable: true }, peer: true },
  dbos: { file: 'dbos', options: {}, peer: true },
  dbos_stream: { file: 'dbos', options: { durableStream: true }, peer: true },
  aisdk: { file: 'aisdk', options: {}, stateless: true },
  bare: { file: 'bare', options: {} },
  bare_group: { file: 'bare', options: { group: true } },
  bare_group_raw: { file: 'bare', options: { group: true, raw: true } },
  ...(process.env.VOUCH_CONTENDER && { vouch: { path: process.env.VOUCH_CONTENDER, options: {}, peer: true } }),
};
const [phase, ...chosen] = process.argv.slice(2);
const names = chosen.length ? chosen : Object.keys(CONTENDERS);
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SECONDS = Number(process.env.SECONDS_PER_CELL ?? 2.5);
const WARM_SECONDS = Number(process.env.WARM_SECONDS ?? 8);
const QUIET = {
  NODE_ENV: 'production',
  DO_NOT_TRACK: '1',
  MASTRA_TELEMETRY_DISABLED: '1',
  MASTRA_OFFLINE: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  OTEL_SDK_DISABLED: 'true',
};

const here = (path) => new URL(path, import.meta.url).pathname;
const dbUrl = (db) => `postgres://bench@127.0.0.1:55433/${db}`;
const quantile = (xs, q) => xs.toSorted((a, b) => a - b)[Math.min(xs.length - 1, Math.floor(q * xs.length))];
const median = (xs) => (quantile(xs, 0.5) + quantile(xs, 0.4999999)) / 2;
const round = (x) => Number(x.toFixed(x < 10 ? 2 : x < 100 ? 1 : 0));
const rounded = (o) => Object.fromEntries(Object.entries(o).map(([k, v]) => [k, typeof v === 'number' ? round(v) : v]));
const tally = (xs) => JSON.stringify(xs.reduce((t, x) => ({ ...t, [x]: (t[x] ?? 0) + 1 }), {}));

async function query(db, text, values) {
  const client = new pg.Client(dbUrl(db));
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}
const admin = new pg.Pool({ connectionString: dbUrl('postgres'), max: 1, idleTimeoutMillis: 0 });
await admin.query('create extension if not exists pg_stat_statements');
const dataDir = (await admin.query('show data_directory')).rows[0].data_directory;
const postmaster = parseInt(fs.readFileSync(`${dataDir}/postmaster.pid`, 'utf8'), 10);

/** CPU of the postmaster and all its children, living or reaped. */
function postgresCpuMs() {
  let ticks = 0;
  for (const pid of fs.readdirSync('/proc').filter(Number)) {
    try {
      const f = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
      if (Number(pid) === postmaster || f[1] === postmaster) ticks += f[11] + f[12] + f[13] + f[14];
    } catch {} // the process has gone
  }
  return ticks * 10;
}

const children = new Set();
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));
const mock = fork(here('mock.mjs'));
children.add(mock);
const [{ port }] = await once(mock, 'message');
const mockStats = async () => (mock.send('stats'), (await once(mock, 'message'))[0]);

async function freshDb(db) {
  await admin.query(`drop database if exists ${db} with (force)`);
  await admin.query(`create database ${db}`);
  await query(db, 'create table bench_tickets (id bigserial primary key, subject text not null)');
  return db;
}

async function startWorker(name, db, env = {}) {
  const MODEL_URL = `http://127.0.0.1:${port}${phase === 'paced' ? '/paced' : ''}/v1`;
  const child = fork(here('worker.mjs'), [JSON.stringify(CONTENDERS[name])], {
    env: { ...QUIET, DATABASE_URL: dbUrl(db), MODEL_URL, OPENAI_BASE_URL: MODEL_URL, WORKER_ID: 'a', ...env },
  });
  children.add(child);
  const pending = new Map();
  const reply = (id) => new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
  child.on('message', ({ id, value, error }) =>
    error ? pending.get(id).reject(new Error(error)) : pending.get(id).resolve(value),
  );
  const exited = once(child, 'exit').then(() => {
    children.delete(child);
    pending.forEach((p) => p.reject(new Error(`${name} exited`)));
  });
  await reply(0);
  let id = 0;
  return {
    call: (command, args) => (child.send({ id: ++id, command, args }), reply(id)),
    kill: () => (child.kill('SIGKILL'), exited),
    stop: () => (child.disconnect(), exited),
  };
}

async function counters(db) {
  const {
    rows: [row],
  } = await admin.query(
    `select
    (select coalesce(sum(calls), 0)::float from pg_stat_statements(false) s join pg_database d on d.oid = s.dbid where datname = $1) as statements,
    pg_snapshot_xmax(pg_current_snapshot())::text::float as xids, (pg_current_wal_insert_lsn() - '0/0')::float as wal`,
    [db],
  );
  const { requests, cpu } = await mockStats();
  return { ...row, requests, mockMs: (cpu.user + cpu.system) / 1000, pgMs: postgresCpuMs() };
}

/** One load, with every counter divided by the number of runs. */
async function measure(worker, db, args) {
  const before = await counters(db);
  const { samples, errors, wallMs, cpuMs, rssMb } = await worker.call('load', args);
  const after = await counters(db);
  const per = (key) => (after[key] - before[key]) / samples.length;
  if (errors.length) console.error(db, args, tally(errors));
  return {
    samples,
    errors: errors.length,
    runsPerS: (samples.length / wallMs) * 1000,
    nodeMs: cpuMs / samples.length,
    pgMs: per('pgMs'),
    cpuMs: cpuMs / samples.length + per('pgMs'),
    mockMs: per('mockMs'),
    modelCalls: per('requests'),
    statements: per('statements'),
    writeTxns: per('xids'),
    walKb: per('wal') / 1000,
    rssMb,
    loadavg: os.loadavg()[0],
  };
}

/** Warm workers take turns cell by cell. Rates and CPU are medians of rounds; latencies are pooled. */
async function interleave(cells, threadRounds) {
  const workers = {},
    rounds = {},
    threads = {};
  for (const name of names) {
    workers[name] = await startWorker(name, await freshDb(name));
    for (const [workload, concurrency] of cells) {
      if (workload === 'approval' && CONTENDERS[name].stateless) continue;
      await workers[name].call('load', { workload, concurrency, seconds: WARM_SECONDS / cells.length });
    }
  }
  for (let r = 0; r < ROUNDS; r++) {
    const order = r % 2 ? names.toReversed() : names;
    for (const [workload, concurrency] of cells) {
      for (const name of order) {
        if (workload === 'approval' && CONTENDERS[name].stateless) continue;
        const result = await measure(workers[name], name, { workload, concurrency, seconds: SECONDS });
        ((rounds[`${workload} c=${concurrency}`] ??= {})[name] ??= []).push(result);
      }
    }
    for (const name of r < threadRounds ? order.filter((n) => !CONTENDERS[n].stateless) : []) {
      (threads[name] ??= []).push(await workers[name].call('thread', { thread: randomUUID(), turns: 50 }));
    }
    console.error(`round ${r + 1} of ${ROUNDS} done, load average ${os.loadavg()[0]}`);
  }
  await Promise.all(Object.values(workers).map((w) => w.stop()));

  const tables = {};
  for (const [cell, byName] of Object.entries(rounds)) {
    for (const [name, rs] of Object.entries(byName)) {
      const m = (key) => median(rs.map((r) => r[key]));
      const range = (key) =>
        [0, 1]
          .map((q) =>
            round(
              quantile(
                rs.map((r) => r[key]),
                q,
              ),
            ),
          )
          .join('-');
      const pooled = (key, q) =>
        quantile(
          rs.flatMap((r) => r.samples.map((s) => s[key])),
          q,
        ) ?? NaN;
      (tables[cell] ??= {})[name] = rounded({
        n: rs.reduce((n, r) => n + r.samples.length, 0),
        errors: rs.reduce((n, r) => n + r.errors, 0),
        runsPerS: m('runsPerS'),
        rateRange: range('runsPerS'),
        p50: pooled('ms', 0.5),
        p99: pooled('ms', 0.99),
        ttft50: pooled('ttft', 0.5),
        ttft99: pooled('ttft', 0.99),
        cpuMs: m('cpuMs'),
        cpuRange: range('cpuMs'),
        ...Object.fromEntries(
          ['nodeMs', 'pgMs', 'mockMs', 'modelCalls', 'statements', 'writeTxns', 'walKb', 'rssMb', 'loadavg'].map(
            (k) => [k, m(k)],
          ),
        ),
      });
    }
  }
  for (const [name, runs] of Object.entries(threads)) {
    const at = (from, to) => median(runs.flatMap((ms) => ms.slice(from - 1, to)));
    (tables['50-turn thread, median ms'] ??= {})[name] = rounded({
      'turns 1-5': at(1, 5),
      'turns 23-27': at(23, 27),
      'turns 46-50': at(46, 50),
    });
  }
  return tables;
}

/** Live row bytes (after Postgres compression, without indexes), and disk bytes (with indexes, no bloat). */
async function stored(db, { disk } = {}) {
  const tables = await query(db, 'select relid::regclass::text as name from pg_stat_user_tables');
  if (disk) await query(db, `vacuum full ${tables.map((t) => t.name).join(', ')}`);
  const parts = tables.map(
    ({ name }) =>
      `select count(*) as n, sum(pg_column_size(t.*)) as live, pg_total_relation_size('${name}') as disk from ${name} t`,
  );
  return (
    await query(
      db,
      `select sum(n)::float as rows, coalesce(sum(live), 0)::float as live, sum(disk)::float as disk
    from (${parts.join(' union all ')}) x`,
    )
  )[0];
}

async function storage() {
  const tables = {},
    runs = 60;
  for (const name of names.filter((n) => !CONTENDERS[n].stateless)) {
    const worker = await startWorker(name, await freshDb(name));
    await worker.call('load', { workload: 'approval', concurrency: 1, maxRuns: 2 });
    for (const workload of ['support', 'approval']) {
      const before = await stored(name, { disk: true });
      const { samples } = await worker.call('load', { workload, concurrency: 4, maxRuns: runs });
      const after = await stored(name, { disk: true });
      const per = (key) => (after[key] - before[key]) / samples.length;
      (tables[`stored per ${workload} turn`] ??= {})[name] = rounded({
        rows: per('rows'),
        liveKb: per('live') / 1000,
        diskKb: per('disk') / 1000,
      });
    }
    const thread = randomUUID(),
      base = await stored(name),
      growth = {};
    let done = 0;
    for (const upTo of [1, 10, 25, 50]) {
      await worker.call('thread', { thread, turns: upTo - done });
      await sleep(150);
      growth[`turn ${(done = upTo)}`] = ((await stored(name)).live - base.live) / 1000;
    }
    (tables['50-turn thread, live KB'] ??= {})[name] = rounded(growth);
    await worker.stop();
  }
  return tables;
}

const ticketCounts = (db, runs) =>
  Promise.all(
    runs.map(
      async ({ subject }) =>
        (await query(db, 'select count(*)::int as n from bench_tickets where subject = $1', [subject]))[0].n,
    ),
  );
const outcome = (promise) =>
  Promise.race([
    promise.then(
      () => 'ok',
      (e) => e.message.slice(0, 70),
    ),
    sleep(30_000, 'no reply in 30 s', { ref: false }),
  ]);
async function pauseRuns(worker, count) {
  const runs = [];
  while (runs.length < count) runs.push(await worker.call('pause'));
  await sleep(500);
  return runs;
}

/** SIGKILL between the ticket's commit and the framework's record of it; restart; wait 75 s; then recover by hand. */
async function crash(name) {
  const db = await freshDb(`${name}_crash`);
  let worker = await startWorker(name, db, { HANG_AFTER_TICKET: '1' });
  const runs = await pauseRuns(worker, 5);
  for (const { handle } of runs) worker.call('approve', handle).catch(() => {});
  for (let i = 0; i < 100 && (await ticketCounts(db, runs)).includes(0); i++) await sleep(200);
  const ticketsAtKill = tally(await ticketCounts(db, runs));
  await worker.kill();
  const killedAt = performance.now();
  worker = await startWorker(name, db);
  const finished = async () =>
    (await Promise.all(runs.map((r) => worker.call('finished', r.handle)))).filter(Boolean).length;
  while ((await finished()) < runs.length && performance.now() - killedAt < 75_000) await sleep(250);
  const result = {
    ticketsAtKill,
    resumedAlone: await finished(),
    secondsSinceKill: round((performance.now() - killedAt) / 1000),
  };
  if (result.resumedAlone < runs.length)
    result.byHand = tally(await Promise.all(runs.map((r) => outcome(worker.call('recoverByHand', r.handle)))));
  await sleep(500);
  Object.assign(result, { finished: await finished(), ticketsPerRun: tally(await ticketCounts(db, runs)) });
  await worker.stop();
  return result;
}

/** Two approvals of one paused run at the same moment, 20 times. */
async function doubleApproval(name, processes) {
  const db = await freshDb(`${name}_double`);
  const a = await startWorker(name, db);
  const b = processes === 2 ? await startWorker(name, db, { WORKER_ID: 'b' }) : a;
  for (const worker of new Set([a, b])) await worker.call('load', { workload: 'approval', concurrency: 2, maxRuns: 4 });
  const runs = await pauseRuns(a, 20),
    replies = [];
  for (const { handle } of runs)
    replies.push(...(await Promise.all([a, b].map((w) => outcome(w.call('approve', handle))))));
  await sleep(1000);
  const finished = (await Promise.all(runs.map((r) => a.call('finished', r.handle)))).filter(Boolean).length;
  const result = { ticketsPerRun: tally(await ticketCounts(db, runs)), finished, replies: tally(replies) };
  for (const worker of new Set([a, b])) await worker.stop();
  return result;
}

async function faults() {
  // dbos_stream shares dbos's workflow, so it is left out.
  const peers = names.filter((n) => CONTENDERS[n].peer && n !== 'dbos_stream');
  const tables = { 'kill -9': {}, 'double approval': {} },
    crashes = [];
  for (const name of peers) {
    crashes.push(crash(name).then((r) => (tables['kill -9'][name] = r)));
    await Promise.race([crashes.at(-1), sleep(8000)]); // these mostly wait, so they overlap
  }
  await Promise.all(crashes);
  for (const name of peers) {
    for (const processes of [1, 2])
      tables['double approval'][`${name}, ${processes} process(es)`] = await doubleApproval(name, processes);
  }
  return tables;
}

async function profile() {
  const rows = {},
    load = { workload: 'support', concurrency: 32, seconds: 5 };
  for (const name of names) {
    const worker = await startWorker(name, await freshDb(name));
    await worker.call('load', load);
    rows[name] = { selfTime: await worker.call('profile', load) };
    await worker.stop();
  }
  return { 'where the Node main thread spends its time': rows };
}

const phases = {
  speed: () =>
    interleave(
      [
        ['support', 1],
        ['support', 32],
        ['approval', 1],
        ['approval', 32],
      ],
      3,
    ),
  paced: () => interleave([['support', 32]], 0),
  storage,
  faults,
  profile,
};
const tables = await phases[phase]();
for (const [title, rows] of Object.entries(tables)) {
  const columns = [...new Set(Object.values(rows).flatMap(Object.keys))];
  console.log(`\n## ${title}\n| contender | ${columns.join(' | ')} |\n|${'---|'.repeat(columns.length + 1)}`);
  for (const [name, row] of Object.entries(rows))
    console.log(`| ${name} | ${columns.map((c) => row[c] ?? '').join(' | ')} |`);
}
fs.mkdirSync(here('results'), { recursive: true });
fs.writeFileSync(here(`results/${process.env.RESULT_NAME ?? phase}.json`), JSON.stringify(tables, null, 1));
process.exit();
