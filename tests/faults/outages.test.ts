import { test } from 'vitest';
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

test.concurrent('a run that keeps crashing its worker ends as failed, with a way to a person', async ({
  expect,
  onTestFinished,
}) => {
  let worker: Instance;
  const cluster = await startCluster(() => {
    worker.child.kill('SIGKILL');
    return { breaks: 'hang' };
  });
  onTestFinished(() => cluster.stop());
  worker = await cluster.add();
  await startRun(worker, QUESTION).catch(() => {});
  const { id } = await until('the run exists', async () => (await cluster.sql`select id from runs`)[0]);

  await until(
    'the run is given up',
    async () => {
      if (worker.child.signalCode) worker = await cluster.add();
      return (await cluster.sql`select from runs where finished_at is not null`).length;
    },
    80_000,
  );
  const run = await cluster.settled(id);
  expect(run).toMatchObject({
    status: 'failed',
    stop_reason: 'crashed',
    outcome: { text: expect.stringMatching(/\w/) },
  });
  expect(cluster.model.requests.length).toBeGreaterThan(1);
  expect(worker.child.signalCode).toBeNull();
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
