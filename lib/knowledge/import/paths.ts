import { posix } from 'node:path';
import { sha256 } from '@/lib/platform/digest';
import { storable } from '@/lib/platform/text';

const MAX_PATH_LENGTH = 1000;
export const MAX_ID_LENGTH = 200;

export const EXTENSION_OF_TYPE = new Map([
  ['text/html', 'html'],
  ['application/xhtml+xml', 'html'],
  ['text/markdown', 'md'],
  ['text/plain', 'txt'],
  ['text/csv', 'csv'],
  ['application/pdf', 'pdf'],
  ['application/zip', 'zip'],
  ['application/jsonl', 'jsonl'],
  ['application/x-ndjson', 'jsonl'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
  ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', 'xlsx'],
]);

export const mediaTypeOf = (header: string) => header.replace(/;.*/, '').trim().toLowerCase();

export function cleanPath(name: string): string {
  const parts = storable(name)
    .normalize('NFC')
    .replace(/\p{Cc}/gu, ' ')
    .split(/[/\\]/);
  const path = parts.filter((part) => !/^\.{0,2}$/.test(part)).join('/');
  return path.slice(-MAX_PATH_LENGTH).toWellFormed() || 'file';
}

/** An upload's path. A program that sends a nameless blob has at least said what type it is. */
export function pathOfUpload(file: File): string {
  const path = cleanPath(file.name);
  const extension = EXTENSION_OF_TYPE.get(mediaTypeOf(file.type));
  return extension && !path.includes('.') && !path.includes('/') ? `${path}.${extension}` : path;
}

export const isAddress = (path: string) => /^https?:\/\//.test(path);

/** The same path always gives the same id, which is how importing again replaces. */
export function idOfPath(path: string): string {
  const id = isAddress(path) ? path : path.replace(/\.\w+$/, (extension) => extension.toLowerCase());
  if (id.length <= MAX_ID_LENGTH) return id;
  return `${id.slice(0, MAX_ID_LENGTH - 17).toWellFormed()}~${sha256(id).slice(0, 16)}`;
}

/** `billing/refund-policy.md` gives `Refund policy`, and `billing/index.md` gives `Billing`. */
export function titleOfPath(path: string): string {
  const { dir, name } = posix.parse(path);
  const telling = /^(_?index|readme)$/i.test(name) && dir ? posix.basename(dir) : name;
  const words = telling.replace(/%20|[-_\s]+/g, ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
