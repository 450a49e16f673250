import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { and, eq, inArray } from 'drizzle-orm';
import { dailyTallies, type Tally } from '@/db/schema/desk';
import type { Platform } from '@/lib/platform/platform';
import { figureName, type Overview, type OverviewQuery } from '@/lib/protocol/api/desk-overview';
import { addDays, dayOf } from '../calendar';
import type { Hours } from '../hours';
import { figuresOf, refreshTallies } from './tallies';

const LONGEST_PERIOD_DAYS = 90;
/** A recount that takes longer than this carries on behind the answer, and is then spaced out. */
const PATIENCE_MS = 100;
const REST_FACTOR = 10;

const isOf =
  (filter: { skill?: string; skill_version?: string }) =>
  ({ skill, version }: Tally) =>
    skill === (filter.skill ?? skill) && version === (filter.skill_version ?? version);

function byVersion(tallies: Tally[]) {
  const groups = new Map<string, { skill: string; skill_version: string; tallies: Tally[] }>();
  for (const tally of tallies) {
    const key = `${tally.skill} ${tally.version}`;
    const group = groups.get(key) ?? { skill: tally.skill, skill_version: tally.version, tallies: [] };
    group.tallies.push(tally);
    groups.set(key, group);
  }
  return [...groups]
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([, { tallies, ...version }]) => ({ ...version, figures: figuresOf(tallies) }));
}

/** The desk's figures, read from a cache of one row a day, so that their cost does not grow with the number of runs. */
export function createOverview({ db, jobs, log, onStop }: Platform, hours: Hours) {
  let refreshing: Promise<void> = Promise.resolve();
  let pending = 0;
  let restUntil = 0;

  function period(length: number) {
    const timeZone = hours.settings.get().time_zone;
    const today = dayOf(Date.now(), timeZone);
    return { timeZone, days: Array.from({ length }, (_, index) => addDays(today, index + 1 - length)) };
  }

  function refresh({ days, timeZone }: ReturnType<typeof period>): Promise<void> {
    pending++;
    refreshing = refreshing
      .then(() => refreshTallies(db, days, timeZone))
      .catch((err) => log.warn({ err }, 'The overview was not brought up to date'))
      .finally(() => pending--);
    return refreshing;
  }

  async function read(query: OverviewQuery) {
    const wanted = period(query.days);
    const cached = and(inArray(dailyTallies.day, wanted.days), eq(dailyTallies.timeZone, wanted.timeZone));
    if ((await db.$count(dailyTallies, cached)) < wanted.days.length) {
      await refresh(wanted);
    } else if (pending === 0 && Date.now() >= restUntil) {
      const started = Date.now();
      const done = refresh(wanted).then(() => {
        const took = Date.now() - started;
        if (took > PATIENCE_MS) restUntil = Date.now() + REST_FACTOR * took;
      });
      await Promise.race([done, sleep(PATIENCE_MS)]);
    }
    const days = await db.select().from(dailyTallies).where(cached).orderBy(dailyTallies.day);
    return { timeZone: wanted.timeZone, days, selected: isOf(query) };
  }

  const update = (days: number) => refresh(period(days));
  jobs.cron('desk_count_overview', '*/10 * * * *', () => update(LONGEST_PERIOD_DAYS));
  onStop(() => refreshing);

  return {
    /** Brings the latest days up to date, however long that takes. */
    update,

    async figures(query: OverviewQuery): Promise<Overview> {
      const { timeZone, days, selected } = await read(query);
      const all = days.flatMap(({ tallies }) => tallies);
      return {
        time_zone: timeZone,
        totals: figuresOf(all.filter(selected)),
        days: days.map(({ day, tallies }) => ({ day, figures: figuresOf(tallies.filter(selected)) })),
        // Someone who only ever asked for a person met no skill.
        versions: byVersion(all)
          .filter(({ skill }) => skill)
          .map((of) => ({ ...of, to: days.findLast(({ tallies }) => tallies.some(isOf(of)))?.day ?? '' })),
      };
    },

    async csv(query: OverviewQuery): Promise<string> {
      const { days, selected } = await read(query);
      const records = days.flatMap(({ day, tallies }) =>
        byVersion(tallies.filter(selected)).map(({ figures, ...version }) => ({ day, ...version, ...figures })),
      );
      const columns = ['day', 'skill', 'skill_version', ...figureName.options];
      return stringify(records, { columns, header: true, bom: true, escape_formulas: true });
    },
  };
}
