import type { importFiles, imports } from '@/db/schema/imports';
import type { Platform } from '@/lib/platform/platform';
import type { Visibility } from '@/lib/protocol/api/knowledge';
import type { Parser } from './parser';

export type ImportRow = typeof imports.$inferSelect;
export type FileRow = typeof importFiles.$inferSelect;

/** What importing needs from the article store. */
export interface ArticleStore {
  saveArticles(
    articles: { id: string; title: string; markdown: string; visibility?: Visibility; source?: string; url?: string }[],
  ): Promise<{ change: 'created' | 'updated' | 'unchanged' }[]>;
  deleteArticles(ids: string[]): Promise<unknown>;
}

export interface ImportContext extends Pick<Platform, 'db' | 'log' | 'bus' | 'outbound'> {
  store: ArticleStore;
  parser: Parser;
}
