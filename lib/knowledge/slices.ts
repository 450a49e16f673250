/** Cuts a list into runs that each weigh about `limit`, so that no one query or turn of the event loop is long. */
export function* slices<Item>(items: Item[], limit: number, weigh: (item: Item) => number = () => 1) {
  let slice: Item[] = [];
  let weight = 0;
  for (const item of items) {
    slice.push(item);
    weight += weigh(item);
    if (weight < limit) continue;
    yield slice;
    slice = [];
    weight = 0;
  }
  if (slice.length > 0) yield slice;
}
