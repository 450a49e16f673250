import type { importFiles, imports } from '@/db/schema/imports';
import type { Platform } from '@/lib/platform/platform';
import type { ArticleInput } from '../prepare';
import type { SavedArticle } from '../save';
import type { Parser } from './parser';

export type ImportRow = typeof imports.$inferSelect;
export type FileRow = typeof importFiles.$inferSelect;

/** What importing needs from the article store. */
export interface ArticleStore {
  saveArticles(articles: ArticleInput[]): Promise<SavedArticle[]>;
  deleteArticles(ids: string[]): Promise<unknown>;
}

export interface ImportContext extends Pick<Platform, 'db' | 'log' | 'bus' | 'outbound'> {
  store: ArticleStore;
  parser: Parser;
}
