/** Text that Postgres can store: NUL and lone surrogates become U+FFFD, and nothing else changes. */
export const storable = (text: string) => text.toWellFormed().replaceAll('\0', '\uFFFD');

// JSON.stringify writes NUL and lone surrogates, and no other surrogates, as escapes.
const suspect = /\\u(?:0000|d[89a-f])/;
const escapes = /\\\\|\\u(?:0000|d[89a-f][0-9a-f]{2})/g;

/** The JSON text of a value, with every string in it made storable. */
export function storableJson(value: unknown): string {
  const json = JSON.stringify(value);
  return suspect.test(json) ? json.replace(escapes, (match) => (match === '\\\\' ? match : '\uFFFD')) : json;
}

export const storableValue = <Value>(value: Value): Value => JSON.parse(storableJson(value));
