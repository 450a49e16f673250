import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  approvalOf,
  type Cluster,
  decide,
  type Instance,
  startCluster,
  startRun,
  supportModel,
  TICKET_MESSAGE,
  until,
} from './cluster';
import { type Boundary, startCommitProxy } from './commit-proxy';
import { checkIdle, checkRun } from './invariants';

interface Lane {
  proxy: Awaited<ReturnType<typeof startCommitProxy>>;
  victim: Instance;
}

let cluster: Cluster;
let survivor: Instance;
/** One instance for each commit of the turn, so that all the leases run out together. */
const lanes: Lane[] = [];

async function addLane() {
  const proxy = await startCommitProxy(cluster.databaseUrl);
  lanes.push({ proxy, victim: await cluster.add({ DATABASE_URL: proxy.url }) });
}

/** An instance that has just woken may find a connection ended, and answers 503. Its caller then asks again. */
async function insisting(request: () => Promise<any>, stopped: () => boolean) {
  for (;;) {
    const response = await request();
    if (response.status !== 503 || stopped()) return response;
  }
}

async function approvalTurn(instance: Instance, key: string, stopped = () => false) {
  const started = await insisting(() => startRun(instance, TICKET_MESSAGE, key), stopped);
  if (stopped()) return '';
  expect(started).toMatchObject({ status: 202 });
  const approval = await approvalOf(cluster, started.body.id);
  if (approval.status === 'pending' && !stopped()) {
    const decided = await insisting(() => decide(instance, approval), stopped);
    if (!stopped()) expect([200, 409], JSON.stringify(decided.body)).toContain(decided.status);
  }
  return started.body.id as string;
}

beforeAll(async () => {
  // Slow enough for a draft of the answer to be written.
  cluster = await startCluster((request) => ({ ...supportModel(request), tokenDelayMs: 50 }));
  await addLane();
  const [{ proxy, victim }] = lanes as [Lane];
  const counter = proxy.watch();
  await cluster.settled(await approvalTurn(victim, randomUUID()));
  // Creation, the request for approval, the decision, the ticket and the ending cannot share a commit.
  expect(counter.commits).toBeGreaterThanOrEqual(5);
  [survivor] = await Promise.all([cluster.add(), ...Array.from({ length: counter.commits - 1 }, addLane)] as [
    Promise<Instance>,
  ]);
});

afterAll(async () => {
  await cluster.stop();
  for (const { proxy } of lanes) proxy.close();
});

/** Signals each lane's instance at its commit. The customer and staff then repeat their requests on the survivor. */
async function strike(signal: NodeJS.Signals, side: Boundary['side']) {
  const keys = await Promise.all(
    lanes.map(async ({ proxy, victim }, index) => {
      const key = randomUUID();
      let struck = false;
      proxy.watch({ commit: index + 1, side }, () => {
        struck = victim.child.kill(signal);
        if (signal === 'SIGKILL') victim.exited.then(proxy.reset);
      });
      approvalTurn(victim, key, () => struck).catch(() => {});
      await until(`commit ${index + 1} is reached`, () => struck);
      return key;
    }),
  );
  const runs = await Promise.all(keys.map(async (key) => cluster.settled(await approvalTurn(survivor, key))));
  for (const run of runs) expect(run).toMatchObject({ status: 'succeeded', kind: 'answered', tickets: 1 });
  return { keys, runs };
}

async function checkEverything() {
  const { sql, model } = cluster;
  const runs = await sql`select id from runs`;
  for (const { id } of runs) await checkRun(sql, id);
  await checkIdle(sql);
  expect(await sql`select from tickets`).toHaveLength(runs.length);
  expect(await sql`select from conversations`).toHaveLength(runs.length);
  expect(model.refusals).toEqual([]);
}

test.each(['before', 'after'] as const)(
  'an instance frozen %s any commit is replaced, and writes nothing on waking',
  async (side) => {
    const { keys, runs } = await strike('SIGSTOP', side);
    for (const { proxy, victim } of lanes) {
      proxy.resume();
      victim.child.kill('SIGCONT');
    }
    // A whole turn on each shows that it is back at work, and gives its stale writes time to arrive.
    await Promise.all(lanes.map(async ({ victim }) => cluster.settled(await approvalTurn(victim, randomUUID()))));
    for (const [index, key] of keys.entries()) {
      const { body } = await startRun(survivor, TICKET_MESSAGE, key);
      expect((await checkRun(cluster.sql, body.id)).events).toEqual(runs[index]?.events);
    }
    await checkEverything();
  },
);

test.each(['before', 'after'] as const)(
  'an instance killed %s any commit leaves one run and one ticket',
  async (side) => {
    const dead = lanes.filter(({ victim }) => victim.child.signalCode);
    await Promise.all(
      dead.map(async (lane) => {
        lane.victim = await cluster.add({ DATABASE_URL: lane.proxy.url });
      }),
    );
    await strike('SIGKILL', side);
    await checkEverything();
  },
);
