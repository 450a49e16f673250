import type { Database } from '@/db/client';

// A counter is not worth waiting for the disk: at worst a crash forgets its last moment.
const ADD = `insert into limit_counters as counter (key, count, expires_at)
  values ($1, $2::float8, now() + make_interval(secs => $3::float8))
  on conflict (key) do update set
    count = excluded.count + case when counter.expires_at > now() then counter.count else 0 end,
    expires_at = case when counter.expires_at > now() then counter.expires_at else excluded.expires_at end
  returning count::float8, ceil(extract(epoch from expires_at - now()))::int as "secondsLeft",
    set_config('synchronous_commit', 'off', true)`;

interface Counted {
  count: number;
  secondsLeft: number;
}

/** Adds to a counter that all instances share, in one statement. Its window opens at the first addition. */
export async function addToCounter(database: Database, key: string, amount: number, windowSeconds: number) {
  const [counted] = await database.query<Counted>(ADD, [key, amount, windowSeconds]);
  return counted as Counted;
}
