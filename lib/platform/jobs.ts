import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import {
  type CronItem,
  Logger,
  parseCronItems,
  type Runner,
  run,
  type TaskList,
  type WorkerEvents,
} from 'graphile-worker';
import { type Database, type Db, isOutage } from '@/db/client';
import type { Log } from './log';

const RECHECK_MS = 100;
const STOP_RECHECKS = 5;
const HELD_JOB = 'select from graphile_worker.jobs where locked_by = $1 limit 1';

export interface JobContext {
  /** From 1. A job that throws, or whose instance dies, runs again until `maxAttempts`. */
  attempt: number;
  maxAttempts: number;
  /** Aborted when the instance shuts down. */
  signal: AbortSignal;
}

export interface EnqueueOptions {
  runAt?: Date;
  /** Replaces a waiting job with the same key. */
  key?: string;
  /** Jobs of one queue run one at a time. */
  queue?: string;
  maxAttempts?: number;
}

/** Enqueue in the transaction that makes the work due. A payload holds ids, never text. */
export type Enqueue<Payload> = (db: Db, payload: Payload, options?: EnqueueOptions) => Promise<void>;

/** Durable work on graphile-worker. Define jobs while wiring, before the runtime starts. */
export function createJobs(database: Database, log: Log) {
  const taskList: TaskList = {};
  const cronItems: CronItem[] = [];
  let runner: Runner | undefined;
  let poolId: string | null = null;

  /** The queue does not try again to record how a job ended, and the job would stay locked for four hours. */
  async function untilDatabaseIsBack(signal: AbortSignal) {
    const isAway = () => database.query('select', []).then(() => false, isOutage);
    while (!signal.aborted && (await isAway())) await sleep(RECHECK_MS);
  }

  function define<Payload>(
    name: string,
    work: (payload: Payload, context: JobContext) => Promise<void>,
  ): Enqueue<Payload> {
    taskList[name] = async (payload, { job, abortSignal }) => {
      try {
        await work(payload as Payload, { attempt: job.attempts, maxAttempts: job.max_attempts, signal: abortSignal });
      } catch (err) {
        log.warn({ err, job: name, attempt: job.attempts }, 'A job failed');
        // The queue stores this message, out of erasure's reach.
        throw new Error('See the log.');
      } finally {
        await untilDatabaseIsBack(abortSignal);
      }
    };
    return async (db, payload, { runAt, key, queue, maxAttempts = 25 } = {}) => {
      await db.execute(sql`select from graphile_worker.add_job(${name}, ${JSON.stringify(payload ?? {})}::text::json,
        queue_name => ${queue ?? null}, run_at => ${runAt?.toISOString() ?? null}::text::timestamptz,
        max_attempts => ${maxAttempts}, job_key => ${key ?? null})`);
    };
  }

  return {
    define,
    /** Runs on one instance at each time that the five-field pattern matches, in UTC. */
    cron(name: string, pattern: string, work: (context: JobContext) => Promise<void>) {
      define(name, (_payload, context) => work(context));
      cronItems.push({ task: name, match: pattern, identifier: name, options: { maxAttempts: 3 } });
    },
    /** The id under which this instance locks jobs, once it has started. */
    poolId: () => poolId,
    async start() {
      const events: WorkerEvents = new EventEmitter();
      events.once('pool:create', ({ workerPool }) => {
        poolId = workerPool.id;
      });
      runner = await run({
        ...database.queue,
        events,
        taskList,
        parsedCronItems: parseCronItems(cronItems),
        concurrency: 6,
        pollInterval: 2000,
        noHandleSignals: true,
        gracefulShutdownAbortTimeout: 1,
        // The queue retries its own faults for ever, so they must be seen. A failed job has been logged already.
        logger: new Logger(() => (level, message, meta) => {
          if (level === 'error' && !meta?.job) log.warn({ detail: message }, 'The job queue met a fault');
        }),
      });
      runner.promise.catch((err) => log.error({ err }, 'The job queue stopped'));
    },
    /** The queue stops without awaiting its record of how the last jobs ended. One left locked is freed with the lease. */
    async stop() {
      await runner?.stop();
      const isUnrecorded = async () => (await database.query(HELD_JOB, [poolId])).length > 0;
      for (let tries = 0; tries < STOP_RECHECKS && (await isUnrecorded()); tries++) await sleep(RECHECK_MS);
    },
  };
}
