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

/** Reads a cell or field that says who may see an article. Whatever does not plainly say "public" is internal. */
export function visibilityOf(value: unknown): ParsedArticle['visibility'] {
  const word = String(value ?? '').trim();
  if (!word) return undefined;
  return /^(public|external|everyone|all|customers?|公开|外部|所有人)$/i.test(word) ? 'public' : 'internal';
}
