import { randomBytes } from 'node:crypto';

export const ODD_TEXT = `\0\ud800 <b>'"%_\\ ../../x\r\n退款`;
/** Random, because Postgres compresses a repeated letter until it fits an index. */
export const LONG_TEXT = randomBytes(4500).toString('hex');
const WRONG = {
  string: ['', ODD_TEXT, LONG_TEXT, 'constructor', 7],
  number: [-1, 2 ** 31, 1e300, 0.5],
  other: [null, [[]], { constructor: ODD_TEXT }],
};

/** A value that fits a JSON Schema, with only its required fields. Every address in it is `url`. */
export function exampleOf(schema, url: string) {
  const [option] = schema.anyOf ?? schema.oneOf ?? [];
  if (option) return exampleOf(option, url);
  if ('const' in schema || schema.enum) return schema.const ?? schema.enum[0];
  switch ([schema.type].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [name, exampleOf(schema.properties?.[name] ?? {}, url)]),
      );
    case 'array':
      return Array.from({ length: schema.minItems ?? 0 }, () => exampleOf(schema.items, url));
    case 'integer':
    case 'number':
      return Math.max(schema.minimum ?? 1, Math.min(1, schema.maximum ?? 1));
    case 'boolean':
      return false;
    default:
      return { uri: url, email: 'someone@example.com' }[schema.format] ?? 'example'.padEnd(schema.minLength ?? 0, 'x');
  }
}

/** The example with one thing wrong, for each place in it. */
function* spoiled(schema, url: string, depth = 0, good?) {
  const [option] = schema.anyOf ?? schema.oneOf ?? [];
  if (option) return yield* spoiled(option, url, depth, good);
  yield* schema.enum ? [ODD_TEXT] : (WRONG[schema.type === 'integer' ? 'number' : schema.type] ?? WRONG.other);
  if (depth === 2) return;
  if (schema.items) for (const item of spoiled(schema.items, url, depth + 1)) yield [item];
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    for (const value of spoiled(field, url, depth + 1)) yield { ...exampleOf(schema, url), ...good, [name]: value };
  }
}

function upload(name: string, content: BlobPart) {
  const form = new FormData();
  form.set('file', new File([content], name));
  return form;
}

/** Huge, empty and malformed requests for one operation, as changes to a good one: `{ path, query, header, body }`. */
export function* badRequests(operation, url: string, good?) {
  for (const { name, in: place, schema } of operation.parameters) {
    for (const value of [...WRONG.string.slice(1), 1e30, ...(schema.type === 'string' ? [] : WRONG.number)]) {
      const text = String(value).toWellFormed();
      yield { [place]: { [name]: place === 'header' ? encodeURIComponent(text) : text } };
    }
  }
  const content = operation.requestBody?.content;
  if (!content) return;
  for (const body of ['', '{"a":', '['.repeat(5000) + ']'.repeat(5000), Buffer.from([255, 254, 0])]) yield { body };
  yield { body: `{"text":"${'a'.repeat(1_100_000)}"}` };
  if (content['application/json']) {
    for (const value of spoiled(content['application/json'].schema, url, 0, good))
      yield { body: JSON.stringify(value) };
  } else {
    for (const name of ['a.zip', 'a.csv', `${ODD_TEXT}.md`, `${LONG_TEXT}.jsonl`]) {
      for (const bytes of ['', Buffer.from('PK\x03\x04\0\xff', 'latin1')]) yield { body: upload(name, bytes) };
    }
  }
}
