import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { openPlatform } from '@/lib/platform/platform';
import { readSettings } from '@/lib/platform/settings';
import { testSettings } from '../support/client';
import {
  ANSWER,
  approvalOf,
  decide,
  type Instance,
  QUESTION,
  startCluster,
  startRun,
  supportModel,
  TICKET_MESSAGE,
  until,
} from './cluster';
import { checkIdle } from './invariants';
import { hasPostgres, startOwnPostgres } from './own-postgres';

test.concurrent('a run that keeps crashing its worker ends as failed, and one beside it is answered', async ({
  expect,
  onTestFinished,
}) => {
  // A new worker can take a run up before it has said that it is ready.
  let worker: Promise<Instance>;
  let kills = 0;
  const cluster = await startCluster(async (request) => {
    if (request.messages.at(-1)?.content?.includes(TICKET_MESSAGE)) {
      (await worker).child.kill('SIGKILL');
      kills++;
      return { breaks: 'hang' };
    }
    // The bystander's model is slow, so it is at work during every crash that it is not kept apart from.
    return kills < 3 ? { breaks: 'hang' } : sleep(1000, supportModel(request));
  });
  onTestFinished(() => cluster.stop());
  worker = cluster.add();
  const bystander = (await startRun(await worker, QUESTION)).body.id;
  await startRun(await worker, TICKET_MESSAGE).catch(() => {});
  const [{ id }] = await cluster.sql`select id from runs where id <> ${bystander}`;

  await until(
    'both runs have ended',
    async () => {
      if ((await worker).child.signalCode) worker = cluster.add();
      return (await cluster.sql`select from runs where finished_at is not null`).length === 2;
    },
    80_000,
  );
  const run = await cluster.settled(id);
  expect(run).toMatchObject({
    status: 'failed',
    stop_reason: 'crashed',
    outcome: { text: expect.stringMatching(/\w/) },
  });
  expect(await cluster.settled(bystander)).toMatchObject({ outcome: { text: ANSWER } });
  expect(kills).toBeGreaterThan(1);
  expect((await worker).child.signalCode).toBeNull();
});

test
  .skipIf(!hasPostgres)
  .concurrent('work resumes by itself after the database crashes and restarts', async ({ expect, onTestFinished }) => {
    const postgres = await startOwnPostgres();
    let outage: Promise<unknown> | undefined;
    const cluster = await startCluster(async (request) => {
      // The reply to the first question arrives while the database is down.
      if (request.messages.at(-1)?.content?.includes(QUESTION)) {
        outage ??= postgres.crash();
        await outage;
      }
      return supportModel(request);
    }, postgres);
    onTestFinished(() => cluster.stop());
    const instance = await cluster.add();
    const waiting = (await startRun(instance, TICKET_MESSAGE)).body.id;
    const approval = await approvalOf(cluster, waiting);

    const working = (await startRun(instance, QUESTION)).body.id;
    await until('the database is down', () => outage);
    expect((await instance.admin.get('/health/ready')).status).toBe(503);
    expect((await startRun(instance, QUESTION)).status).toBe(503);
    await postgres.start();

    await until('the instance is ready', async () => (await instance.admin.get('/health/ready')).status === 200);
    expect((await instance.admin.events(working)).at(-1).type).toBe('run.completed');
    expect(await cluster.settled(working)).toMatchObject({ outcome: { text: ANSWER } });
    expect((await decide(instance, approval)).status).toBe(200);
    expect(await cluster.settled(waiting)).toMatchObject({ status: 'succeeded', tickets: 1 });
    await checkIdle(cluster.sql);
  });

test
  .skipIf(!hasPostgres)
  .concurrent(
    'a job that fails because the database is away runs again once it is back',
    async ({ expect, onTestFinished }) => {
      const postgres = await startOwnPostgres();
      const platform = await openPlatform(readSettings({ ...testSettings, ...postgres.env }));
      onTestFinished(() => platform.stop().then(postgres.drop));
      let attempts = 0;
      let restarted: Promise<unknown> | undefined;
      const enqueue = platform.jobs.define('write', async () => {
        if (++attempts > 1) return;
        await postgres.crash();
        restarted = sleep(500).then(postgres.start);
        await platform.database.query('select', []);
      });
      await platform.start();
      await enqueue(platform.db, {}, { queue: 'one-at-a-time' });

      await until('the job runs again', () => attempts > 1);
      await restarted;
      expect(attempts).toBe(2);
    },
  );
