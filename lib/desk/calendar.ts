import { TZDate } from '@date-fns/tz';
import type { DeskSettings } from '@/lib/protocol/api/desk-inbox';

const DAY_MS = 86_400_000;

/** The date, as `2027-01-31`, that it is in a time zone at some moment. */
export const dayOf = (moment: number, timeZone: string) => new TZDate(moment, timeZone).toISOString().slice(0, 10);

export const addDays = (day: string, days: number) =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** The moment at which the clocks of a time zone show `time` on `day`. */
export function momentOf(day: string, time: string, timeZone: string): Date {
  const [year = 0, month = 1, date = 1, hours = 0, minutes = 0] = `${day}-${time}`.split(/[-:]/).map(Number);
  return new Date(new TZDate(year, month - 1, date, hours, minutes, timeZone).getTime());
}

/** Whether the hours cover `now` and, if they do not, when they next begin. */
export function openingAt({ hours, time_zone }: Pick<DeskSettings, 'hours' | 'time_zone'>, now: Date) {
  if (!hours) return { open: true, opensAt: null };
  const today = dayOf(now.getTime(), time_zone);
  // From yesterday, whose night shift may still be on, to this day next week.
  const shifts = Array.from({ length: 9 }, (_, index) => addDays(today, index - 1)).flatMap((day) =>
    hours
      .filter((shift) => shift.day % 7 === new Date(day).getUTCDay())
      .map(({ from, to }) => ({
        start: momentOf(day, from, time_zone),
        end: momentOf(to > from ? day : addDays(day, 1), to, time_zone),
      })),
  );
  const [next] = shifts.filter(({ end }) => end > now).sort((a, b) => a.start.getTime() - b.start.getTime());
  return next && next.start <= now ? { open: true, opensAt: null } : { open: false, opensAt: next?.start ?? null };
}
