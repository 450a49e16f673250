/** Deeper JSON is refused where it enters, as the code that walks it later is recursive. */
export const MAX_DEPTH = 64;

export const isTooDeep = (value: unknown, depth = MAX_DEPTH): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((item) => isTooDeep(item, depth - 1)));
