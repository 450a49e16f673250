import type { Platform } from '@/lib/platform/platform';
import type { Usage } from '@/lib/protocol/events';
import { addToCounter } from './counters';

const SHARE_MS = 1000;
const DAY_MS = 86_400_000;
const NANODOLLARS = 1e9;

const today = () => Math.floor(Date.now() / DAY_MS);

/** A daily total of all instances. It is read and added to in memory, and `share` exchanges it with the database. */
function dailyTotal({ database }: Platform, name: string) {
  let total = { day: today(), shared: 0, unshared: 0 };
  function current() {
    if (total.day !== today()) total = { day: today(), shared: 0, unshared: 0 };
    return total;
  }
  return {
    value: () => current().shared + current().unshared,
    add(amount: number) {
      current().unshared += Math.ceil(amount);
    },
    hasNews: () => current().unshared > 0,
    async share() {
      const sharing = current();
      const amount = sharing.unshared;
      const { count } = await addToCounter(database, `${name}:${sharing.day}`, amount, (2 * DAY_MS) / 1000);
      sharing.shared = count;
      sharing.unshared -= amount;
    },
  };
}

/** Model spending since midnight UTC: dollars for calls that have a price, and tokens for those that have none. */
export function createSpending(platform: Platform) {
  const cost = dailyTotal(platform, 'cost');
  const tokens = dailyTotal(platform, 'tokens');
  const totals = [cost, tokens];
  const share = (which: typeof totals) => Promise.all(which.map((total) => total.share()));

  platform.onStart(() => share(totals));
  // Stop tasks run in reverse, so this one follows the end of the timer below.
  platform.onStop(() => share(totals.filter((total) => total.hasNews())));
  let hadPeers = false;
  platform.every(SHARE_MS, () => {
    // A peer that has just left shared its last spending on the way out.
    const due = totals.filter((total) => hadPeers || total.hasNews());
    hadPeers = platform.hasPeers();
    return share(due);
  });

  return {
    today: () => ({ cost_usd: cost.value() / NANODOLLARS, tokens: tokens.value() }),
    record({ cost_usd, input_tokens, output_tokens }: Usage) {
      if (cost_usd > 0) cost.add(cost_usd * NANODOLLARS);
      else tokens.add(input_tokens + output_tokens);
    },
  };
}
