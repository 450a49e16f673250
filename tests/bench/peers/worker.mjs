// Hosts one contender in a process of its own and runs the driver's commands against it.
// A contender is { turn(thread, text, onToken) -> pause handle | undefined, approve(handle, onToken),
// finished(handle), recoverByHand(handle) }.
import { randomUUID } from 'node:crypto';
import { Session } from 'node:inspector/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import * as workload from './shared.mjs';

const { ANSWER, QUESTION, TICKET_PREFIX } = workload;

const realFetch = globalThis.fetch;
globalThis.fetch = (input, init) => {
  const url = String(input.url ?? input);
  if (url.startsWith('http://127.0.0.1:')) return realFetch(input, init);
  console.error(`refused a non-loopback request: ${url}`);
  return Promise.reject(new Error('loopback only'));
};

const { file, path, options } = JSON.parse(process.argv[2]);
const contender = await (await import(path ?? `./contenders/${file}.mjs`)).default(options, workload);
const ignore = () => {};

/** One timed turn, checked against the expected answer. */
async function run(workload, thread = randomUUID()) {
  const start = performance.now();
  let text = '',
    ttft;
  const onToken = (token) => {
    ttft ??= performance.now() - start;
    text += token;
  };
  const paused = await contender.turn(thread, workload === 'approval' ? TICKET_PREFIX + thread : QUESTION, onToken);
  if (Boolean(paused) !== (workload === 'approval'))
    throw new Error(`paused: ${Boolean(paused)} in a ${workload} turn`);
  if (paused) await contender.approve(paused, onToken);
  if (text !== ANSWER) throw new Error(`wrong answer: ${JSON.stringify(text)}`);
  return { ms: performance.now() - start, ttft };
}

const commands = {
  /** Closed loop, bounded by both time and count. */
  async load({ workload, concurrency, seconds = 120, maxRuns = 20_000 }) {
    const samples = [],
      errors = [],
      cpu = process.cpuUsage(),
      start = performance.now();
    let started = 0;
    await Promise.all(
      Array.from({ length: concurrency }, async () => {
        while (started++ < maxRuns && performance.now() - start < seconds * 1000) {
          await run(workload).then(
            (s) => samples.push(s),
            (e) => errors.push(String(e?.message ?? e)),
          );
        }
      }),
    );
    const wallMs = performance.now() - start;
    await sleep(150); // count work that a framework finishes after the stream has closed
    const { user, system } = process.cpuUsage(cpu);
    return { samples, errors, wallMs, cpuMs: (user + system) / 1000, rssMb: process.memoryUsage.rss() / 2 ** 20 };
  },
  /** Main-thread self time by package while under load, as percentages of non-idle samples. */
  async profile(args) {
    const session = new Session();
    session.connect();
    await session.post('Profiler.enable');
    await session.post('Profiler.start');
    await commands.load(args);
    const { profile } = await session.post('Profiler.stop');
    const hits = {},
      owners = new Map();
    for (const {
      id,
      callFrame: { url, functionName },
      hitCount,
      children = [],
    } of profile.nodes) {
      const owner =
        url.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ??
        url.match(/webstreams|undici|async_hooks/)?.[0] ??
        url.match(/^node/)?.[0] ??
        (url ? 'bench' : functionName.startsWith('(') ? functionName : owners.get(id)); // native code counts for its caller
      for (const child of children) owners.set(child, owner);
      if (owner !== '(idle)') hits[owner] = (hits[owner] ?? 0) + hitCount;
    }
    const total = Object.values(hits).reduce((a, b) => a + b);
    return Object.entries(hits)
      .sort((a, b) => b[1] - a[1])
      .slice(0, 8)
      .map(([k, n]) => `${k} ${Math.round((100 * n) / total)}%`)
      .join(', ');
  },
  async thread({ thread, turns }) {
    const ms = [];
    for (let i = 0; i < turns; i++) ms.push((await run('support', thread)).ms);
    return ms;
  },
  async pause() {
    const thread = randomUUID();
    return { subject: TICKET_PREFIX + thread, handle: await contender.turn(thread, TICKET_PREFIX + thread, ignore) };
  },
  approve: (handle) => contender.approve(handle, ignore),
  finished: (handle) => contender.finished(handle),
  recoverByHand: (handle) => contender.recoverByHand(handle),
};

process.on('message', ({ id, command, args }) =>
  commands[command](args).then(
    (value) => process.send({ id, value }),
    (error) => process.send({ id, error: String(error?.id ?? error?.message ?? error) }),
  ),
);
process.on('disconnect', () => process.exit());
process.send({ id: 0 });
