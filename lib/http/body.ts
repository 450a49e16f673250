import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { isTooDeep, MAX_DEPTH } from '@/lib/platform/nesting';
import { storable, storableValue } from '@/lib/platform/text';
import { sendChat } from '@/lib/protocol/api/entrances';
import type { Endpoint } from '@/lib/protocol/endpoint';
import { describeIssues, Problem } from '@/lib/protocol/errors';

const DEFAULT_MAX_BYTES = 1_000_000;
const VISITOR_MAX_BYTES = 200_000;

export function parseWith(schema: z.ZodType | undefined, value: unknown): unknown {
  const parsed = schema?.safeParse(value);
  if (parsed?.success === false) throw new Problem('invalid_request', describeIssues(parsed.error));
  return parsed?.data;
}

/** Reads a request's body, and stops as soon as it passes the limit. */
async function readBytes(incoming: IncomingMessage, maxBytes = DEFAULT_MAX_BYTES): Promise<Buffer<ArrayBuffer>> {
  const tooLarge = () => new Problem('too_large', `The request is larger than ${maxBytes / 1e6} MB.`);
  if (Number(incoming.headers['content-length']) > maxBytes) throw tooLarge();
  return new Promise((read, failed) => {
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else failed(tooLarge());
    });
    incoming.on('end', () => read(Buffer.concat(chunks)));
    incoming.on('error', () => failed(new Problem('invalid_request', 'The request ended early.')));
  });
}

function parseJson(bytes: Buffer): unknown {
  const text = new TextDecoder().decode(bytes);
  let value: unknown;
  try {
    value = text.trim() ? JSON.parse(text) : {};
  } catch {
    throw new Problem('invalid_request', 'The body is not valid JSON.');
  }
  if (isTooDeep(value)) throw new Problem('invalid_request', `The body is nested more than ${MAX_DEPTH} deep.`);
  // NUL and lone surrogates can only arrive as escapes.
  return text.includes('\\u') ? storableValue(value) : value;
}

async function parseForm(bytes: Buffer<ArrayBuffer>, contentType = '') {
  const form = await new Response(bytes, { headers: { 'content-type': contentType } }).formData().catch(() => null);
  const files = form?.getAll('file').filter((entry) => typeof entry !== 'string');
  if (!form || !files?.length)
    throw new Problem('invalid_request', 'Send a multipart form with a file in the field "file".');
  const fields = [...form].flatMap(([name, value]) => (typeof value === 'string' ? [[name, storable(value)]] : []));
  return { files, fields: Object.fromEntries(fields) };
}

export async function readBody(
  endpoint: Endpoint,
  incoming: IncomingMessage,
  isVisitor: boolean,
): Promise<{ body: unknown; files: File[] }> {
  if (!endpoint.body && !endpoint.upload) return { body: undefined, files: [] };
  // useChat sends the whole conversation with every message.
  const isHeldShort = isVisitor && endpoint !== sendChat;
  const bytes = await readBytes(incoming, isHeldShort ? VISITOR_MAX_BYTES : endpoint.maxBytes);
  if (!endpoint.upload) return { body: parseWith(endpoint.body, parseJson(bytes)), files: [] };
  const { files, fields } = await parseForm(bytes, incoming.headers['content-type']);
  return { body: parseWith(endpoint.body, fields), files };
}
