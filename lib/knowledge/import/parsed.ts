import { posix } from 'node:path';
import { sha256 } from '@/lib/platform/digest';
import type { Format } from '@/lib/protocol/api/imports';
import type { Visibility } from '@/lib/protocol/api/knowledge';

/** A file or a web page. For a page, `path` is its address. */
export interface RawFile {
  path: string;
  format: Exclude<Format, 'zip'> | 'sitemap';
  bytes: Uint8Array;
}

export interface ParsedArticle {
  id: string;
  title: string;
  /** Markdown. */
  text: string;
  /** Set when the file itself says so. */
  visibility?: Visibility;
}

export interface Parsed {
  articles: ParsedArticle[];
  /** Sentences about the rows or pages that were left out. */
  problems?: string[];
  /** Set when the file is the whole of a collection, so that an article that it no longer holds is removed. */
  origin?: string;
  /** The addresses that a page or sitemap leads to. */
  links?: string[];
  /** Why a page gave no article, although nothing is wrong with it. */
  skipped?: string;
}

export const MAX_ID_LENGTH = 200;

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

/** Reads a cell or field that says who may see an article. Whatever does not plainly say "public" is internal. */
export function visibilityOf(value: unknown): ParsedArticle['visibility'] {
  const word = String(value ?? '').trim();
  if (!word) return undefined;
  return /^(public|external|everyone|all|customers?|公开|外部|所有人)$/i.test(word) ? 'public' : 'internal';
}
