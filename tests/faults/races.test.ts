import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readEvents } from '../support/client';
import {
  ANSWER,
  approvalOf,
  type Cluster,
  decide,
  type Instance,
  QUESTION,
  startCluster,
  startRun,
  supportModel,
  TICKET_MESSAGE,
} from './cluster';
import { checkIdle } from './invariants';
import { hasNginx, startNginx } from './nginx';

const ROUNDS = 10;

let cluster: Cluster;
let a: Instance;
let b: Instance;
/** The next so many requests get part of an answer, and then nothing. */
let stalls = 0;

beforeAll(async () => {
  cluster = await startCluster((request) => {
    const stalling = stalls-- > 0;
    return stalling ? { text: 'One moment please. Let me', breaks: 'hang' } : supportModel(request);
  });
  [a, b] = await Promise.all([cluster.add(), cluster.add()]);
});
afterAll(() => cluster.stop());

const rounds = (race: (round: number) => Promise<void>) =>
  Promise.all(Array.from({ length: ROUNDS }, (_, round) => race(round)));
const cancel = (instance: Instance, runId: string) => instance.admin.post(`/api/skill-runs/${runId}/cancel`);

async function waitingRun() {
  const { id } = (await startRun(a, TICKET_MESSAGE)).body;
  return { id, approval: await approvalOf(cluster, id) };
}

/** Starts a run whose model stalls after one sentence, and reads the viewer's stream up to that sentence. */
async function stalledRun(driver: Instance, viewer: Pick<Instance, 'admin'>, headers = {}) {
  stalls = 1;
  const { id } = (await startRun(driver, QUESTION)).body;
  const stream = readEvents(await viewer.admin.send('GET', `/api/skill-runs/${id}/events`, undefined, headers));
  const seen: any[] = [];
  while (!seen.at(-1)?.text?.includes('One moment'))
    seen.push((await stream.next()).value?.data ?? expect.unreachable());
  return { id, stream, seen };
}

test('of four approvals at once, one is accepted and the ticket is made once', () =>
  rounds(async () => {
    const { id, approval } = await waitingRun();
    const answers = await Promise.all([a, b, a, b].map((instance) => decide(instance, approval)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect(await cluster.settled(id)).toMatchObject({ status: 'succeeded', tickets: 1 });
  }));

test('an approval against a rejection makes a ticket only if it won', () =>
  rounds(async () => {
    const { id, approval } = await waitingRun();
    const [approved, rejected] = await Promise.all([decide(b, approval), decide(a, approval, 'reject')]);
    expect([approved.status, rejected.status].sort()).toEqual([200, 409]);
    expect(await cluster.settled(id)).toMatchObject({ status: 'succeeded', tickets: approved.status === 200 ? 1 : 0 });
  }));

test('an approval against a cancellation ends the run once, with no ticket unless it was accepted', () =>
  rounds(async (round) => {
    const { id, approval } = await waitingRun();
    const racers = [() => decide(a, approval), () => cancel(b, id)];
    const answers = await Promise.all((round % 2 ? racers : racers.toReversed()).map((race) => race()));
    const decision = answers[round % 2 ? 0 : 1];
    const { tickets, status } = await cluster.settled(id);
    if (decision?.status !== 200) expect([decision?.status, status, tickets]).toEqual([409, 'cancelled', 0]);
  }));

test('a cancellation at any moment of a turn leaves a history that the provider accepts', () =>
  rounds(async (round) => {
    const { id, conversation_id } = (await startRun(a, TICKET_MESSAGE)).body;
    await new Promise((resolve) => setTimeout(resolve, round * 15));
    await Promise.all([cancel(a, id), cancel(b, id)]);
    expect(await cluster.settled(id)).toMatchObject({ status: 'cancelled', tickets: 0 });
    const next = await startRun(b, 'Thanks anyway. Can I get a refund?', undefined, { conversation_id });
    await cluster.settled(next.body.id);
    expect(cluster.model.refusals).toEqual([]);
  }));

test('five identical submissions at once make one conversation and one run', () =>
  rounds(async () => {
    const key = randomUUID();
    const answers = await Promise.all([a, b, a, b, a].map((instance) => startRun(instance, QUESTION, key)));
    expect(answers.map(({ status }) => status)).toEqual([202, 202, 202, 202, 202]);
    expect(new Set(answers.map(({ body }) => `${body.id} ${body.conversation_id}`)).size).toBe(1);
    expect(await cluster.settled(answers[0]?.body.id)).toMatchObject({ outcome: { text: ANSWER } });
  }));

test('messages sent to one conversation through both instances run one at a time, in order', async () => {
  const { conversation_id } = (await startRun(a, QUESTION)).body;
  await Promise.all([a, b, a, b, a, b].map((instance) => startRun(instance, QUESTION, undefined, { conversation_id })));
  const runs = await cluster.sql`select id, turn from runs where conversation_id = ${conversation_id} order by turn`;
  expect(runs.map(({ turn }) => turn)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  for (const { id } of runs) {
    const { events } = await cluster.settled(id);
    expect(events.find((event) => event.type === 'turn.started')).toMatchObject({ history: { unfinished: {} } });
  }
});

test('one instance streams the text of a run that the other drives, and cancels it', async () => {
  const { id, stream, seen } = await stalledRun(a, b);
  await stream.return(undefined);
  await cancel(b, id);
  const before = seen.filter((event) => event.seq);
  const after = await b.admin.events(id, { after: before.at(-1).seq });
  const { events, status } = await cluster.settled(id);
  expect(status).toBe('cancelled');
  expect([...before, ...after].flatMap((event) => event.seq ?? [])).toEqual(events.map(({ seq }) => seq));
});

test.skipIf(!hasNginx)('behind nginx with gzip, events arrive while the run is still going', async () => {
  const nginx = await startNginx(a.url);
  try {
    const { id, stream } = await stalledRun(a, nginx, { 'accept-encoding': 'gzip' });
    await cancel(a, id);
    const rest: string[] = [];
    for await (const { event } of stream) rest.push(event);
    expect(rest.at(-1)).toBe('run.cancelled');
  } finally {
    await nginx.stop();
  }
});

test('SIGTERM hands a run over, and the viewer gets the new text in place of the old', async () => {
  const { id, stream } = await stalledRun(a, b);
  a.child.kill('SIGTERM');
  expect((await a.exited).code).toBe(0);
  let draft = 'One moment please. ';
  for await (const { data } of stream) if (data.type === 'token.delta') draft = draft.slice(0, data.offset) + data.text;
  const { events, outcome } = await cluster.settled(id);
  expect(outcome?.text).toBe(ANSWER);
  expect(draft).toBe(ANSWER);
  expect(events.filter((event) => event.type === 'run.resumed' && event.crashed)).toEqual([]);
  await checkIdle(cluster.sql);
});
