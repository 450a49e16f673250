import { randomUUID } from 'node:crypto';

let last = 0;

/** An unguessable id such as `run_1a2b…`. Ids of one kind sort by creation time, so they serve as cursors. */
export function newId(prefix: string): string {
  last = Math.max(last + 1, Date.now() * 1000);
  const random = randomUUID();
  return `${prefix}_${last.toString(36).padStart(11, '0')}${random.slice(0, 8)}${random.slice(-10)}`;
}
