import type { Connection } from '@/lib/protocol/api/tools';

const SECRET_NAME = /auth|key|token|secret|pass|cookie|sig|credential/i;
const PUBLIC_NAME = /^(?:accept|content-|user-agent)/i;
const MIN_LENGTH = 4;
/** Under any other name, a short value is more likely a version or a format, which results may well repeat. */
const MIN_UNNAMED_LENGTH = 16;

function secretsOf({ url, headers }: Connection): string[] {
  const values = [...Object.entries(headers), ...new URL(url).searchParams]
    .filter(
      ([name, value]) => SECRET_NAME.test(name) || (value.length >= MIN_UNNAMED_LENGTH && !PUBLIC_NAME.test(name)),
    )
    .map(([, value]) => value.replace(/^(?:bearer|basic|token) +/i, ''))
    .filter((value) => value.length >= MIN_LENGTH);
  return values.flatMap((value) => [value, encodeURIComponent(value)]).sort((a, b) => b.length - a.length);
}

/** Services echo credentials, above all in errors. This takes them out of every string and key of a JSON value. */
export function withoutSecrets<Value>(value: Value, connection: Connection): Value {
  const hide = (json: string, secret: string) => json.replaceAll(secret, '[secret]');
  const secrets = secretsOf(connection);
  const clean = (text: string) => secrets.reduce(hide, text);
  return JSON.parse(JSON.stringify(value ?? null), (_key, item) => {
    if (typeof item === 'string') return clean(item);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, field]) => [clean(key), field]));
  });
}
