// Usage: TEST_DATABASE_URL=postgres://… tsx tests/bench/soak.ts [RUNS]
// Runs questions and approval turns on three instances that are killed, frozen and stopped at random, then checks
// the fault suite's invariants on every run.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  approvalOf,
  decide,
  type Instance,
  QUESTION,
  startCluster,
  startRun,
  supportModel,
  TICKET_MESSAGE,
  until,
} from '../faults/cluster';
import { checkIdle, checkRun } from '../faults/invariants';

const total = Number(process.argv[2] ?? 1000);
const CUSTOMERS = 40;
const FREEZE_MS = 7000;

const cluster = await startCluster((request) => ({ ...supportModel(request), tokenDelayMs: 25 }));
const { sql } = cluster;
const instances = await Promise.all([cluster.add(), cluster.add(), cluster.add()]);
const faults = { SIGKILL: 0, SIGSTOP: 0, SIGTERM: 0 };
const away = new Set<number>();
const started = Date.now();
let next = 0;
let finished = false;

/** Repeats a request on any instance until one answers it, as a client behind a load balancer would. */
function persist(send: (instance: Instance) => ReturnType<typeof decide>) {
  return until('an instance answers', async () => {
    const request = send(instances[randomInt(instances.length)] as Instance).catch(() => undefined);
    const answer = await Promise.race([request, sleep(2000, undefined, { ref: false })]);
    assert.notEqual(answer?.status, 500, JSON.stringify(answer?.body));
    return answer && answer.status < 500 ? answer : undefined;
  });
}

/** Of ten customers, four ask a question, four get a ticket, one is rejected and one cancels. */
async function customer() {
  for (let index = next++; index < total; index = next++) {
    const kind = index % 10;
    const { id } = (
      await persist((instance) => startRun(instance, kind < 4 ? QUESTION : TICKET_MESSAGE, `soak-${index}`))
    ).body;
    if (kind === 9) await persist((instance) => instance.admin.post(`/api/skill-runs/${id}/cancel`));
    else if (kind >= 4) {
      const approval = await approvalOf(cluster, id);
      await persist((instance) => decide(instance, approval, kind === 8 ? 'reject' : 'approve'));
    }
    const { status, tickets } = await cluster.settled(id);
    assert.deepEqual(
      [id, status, tickets],
      [id, kind === 9 ? 'cancelled' : 'succeeded', kind >= 4 && kind < 8 ? 1 : 0],
    );
  }
}

async function disturb(position: number) {
  const { child, exited } = instances[position] as Instance;
  const signal = (['SIGKILL', 'SIGKILL', 'SIGKILL', 'SIGSTOP', 'SIGTERM'] as const)[randomInt(5)] ?? 'SIGKILL';
  faults[signal]++;
  child.kill(signal);
  if (signal === 'SIGSTOP') await sleep(FREEZE_MS).then(() => child.kill('SIGCONT'));
  else instances[position] = await exited.then(() => cluster.add());
  away.delete(position);
}

async function chaos() {
  const disturbances: Promise<void>[] = [];
  while (!finished) {
    await sleep(1000 + randomInt(4000));
    const position = randomInt(instances.length);
    if (finished || away.has(position) || away.size === instances.length - 1) continue;
    away.add(position);
    disturbances.push(disturb(position));
  }
  await Promise.all(disturbances);
}

const disturbing = chaos();
try {
  await Promise.all(Array.from({ length: CUSTOMERS }, customer));
  finished = true;
  await disturbing;
  const runs = await sql`select id from runs`;
  assert.equal(runs.length, total);
  let [tickets, resumed] = [0, 0];
  const pauses: number[] = [];
  for (const { id } of runs) {
    const run = await checkRun(sql, id);
    tickets += run.tickets;
    resumed += Number(run.types.includes('run.resumed'));
    for (const [index, { type, at }] of run.events.entries()) {
      if (type === 'run.resumed') pauses.push(Date.parse(at) - Date.parse(run.events[index - 1]?.at ?? at));
    }
  }
  await checkIdle(sql);
  assert.deepEqual(cluster.model.refusals, []);
  pauses.sort((a, b) => a - b);
  const seconds = (share: number) => ((pauses[Math.floor((pauses.length - 1) * share)] ?? 0) / 1000).toFixed(1);
  console.log(
    `${total} runs and ${tickets} tickets in ${Math.round((Date.now() - started) / 1000)} s; every invariant held.`,
  );
  console.log(
    `${faults.SIGKILL} kills, ${faults.SIGSTOP} freezes and ${faults.SIGTERM} stops; ${resumed} runs were taken over.`,
  );
  console.log(`From a run's last event to its take-over: median ${seconds(0.5)} s, longest ${seconds(1)} s.`);
} finally {
  finished = true;
  await disturbing;
  await cluster.stop();
}
