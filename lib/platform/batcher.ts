const MAX_BATCH = 200;
// A batch that waits for somebody's row lock must not hold up the others.
const OVERTAKE_MS = 25;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Items that arrive while one statement is in flight share the next. `write` returns one result for
 * each item. Items with the same key never share a batch, and a batch that fails is tried again item by item.
 */
export function createBatcher<Item, Result>(
  write: (items: Item[]) => Promise<Result[]>,
  keyOf?: (item: Item) => string,
) {
  let queue: Waiting<Item, Result>[] = [];
  let inFlight = 0;
  let timer: NodeJS.Timeout | undefined;

  async function send(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await write(batch.map(({ item }) => item));
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
    } catch (error) {
      if (batch.length === 1) batch[0]?.reject(error);
      else await Promise.all(batch.map((one) => send([one])));
    }
  }

  async function flush() {
    clearTimeout(timer);
    timer = undefined;
    const batch = new Map<unknown, Waiting<Item, Result>>();
    queue = queue.filter((waiting) => {
      const key = keyOf?.(waiting.item) ?? waiting;
      if (batch.has(key) || batch.size >= MAX_BATCH) return true;
      batch.set(key, waiting);
      return false;
    });
    inFlight++;
    await send([...batch.values()]);
    inFlight--;
    if (queue.length > 0) void flush();
  }

  return (item: Item) =>
    new Promise<Result>((resolve, reject) => {
      queue.push({ item, resolve, reject });
      if (inFlight === 0) void flush();
      else timer ??= setTimeout(flush, OVERTAKE_MS);
    });
}
