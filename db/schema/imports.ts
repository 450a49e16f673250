import { sql } from 'drizzle-orm';
import { bigint, boolean, index, integer, pgTable, primaryKey, text, uniqueIndex } from 'drizzle-orm/pg-core';
import type { ImportFile, KnowledgeImport } from '@/lib/protocol/api/imports';
import type { Visibility } from '@/lib/protocol/api/knowledge';
import { bytes, createdAt, moment } from './columns';
import { runId } from './runs';

const visibility = () => text().$type<Visibility>();
const tally = () => integer().notNull().default(0);

/** A site that is crawled. */
export const importSources = pgTable('import_sources', {
  id: text().primaryKey(),
  url: text().notNull().unique(),
  visibility: visibility(),
  syncHours: integer(),
  nextSyncAt: moment(),
  lastImportId: text(),
});

/** One upload, or one crawl of a source. It is `receiving`, and unseen, until all of its bytes are stored. */
export const imports = pgTable(
  'imports',
  {
    id: text().primaryKey(),
    name: text().notNull(),
    sourceId: text().references(() => importSources.id, { onDelete: 'cascade' }),
    visibility: visibility(),
    status: text().$type<KnowledgeImport['status'] | 'receiving'>().notNull(),
    error: text(),
    /** For a crawl, once its first page has answered: the address that all of its pages lie under. */
    scope: text(),
    createdAt: createdAt(),
    finishedAt: moment(),
  },
  (table) => [index().on(table.sourceId)],
);

/** An import's list of work and its results: files, the entries of a ZIP, or the pages that a crawl has found. */
export const importFiles = pgTable(
  'import_files',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedAlwaysAsIdentity(),
    importId: text()
      .notNull()
      .references(() => imports.id, { onDelete: 'cascade' }),
    path: text().notNull(),
    /** Which of the request's files holds its bytes, from 0. */
    upload: integer(),
    /** Its place in that file, when that is a ZIP. */
    entry: integer(),
    /** For a page: whether the crawl follows its links. Those of a sitemap's pages are not followed. */
    follow: boolean().notNull().default(false),
    status: text().$type<ImportFile['status']>().notNull().default('pending'),
    message: text(),
    /** Of a page's text, since sites serve one page at several addresses. */
    digest: text(),
    /** How often reading it has begun. A file that keeps taking the process down is given up. */
    attempts: tally(),
    /** How many articles it holds, once known, and how many of them are saved. */
    expected: tally(),
    documents: tally(),
    created: tally(),
    updated: tally(),
    removed: tally(),
  },
  (table) => [
    index().on(table.importId, table.id),
    index('import_files_digest').on(table.importId, table.digest).where(sql`digest is not null`),
    index('import_files_pending').on(table.importId, table.id).where(sql`status = 'pending'`),
    uniqueIndex('import_files_page').on(table.importId, table.path).where(sql`upload is null`),
  ],
);

/** Uploaded bytes, kept until the import ends, in parts so that no one query holds up the embedded database. */
export const importParts = pgTable(
  'import_parts',
  {
    importId: text()
      .notNull()
      .references(() => imports.id, { onDelete: 'cascade' }),
    upload: integer().notNull(),
    part: integer().notNull(),
    content: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.importId, table.upload, table.part] })],
);

/** The articles that a sheet or a site gave, and in which import last, so that those that it drops can be removed. */
export const importedArticles = pgTable(
  'imported_articles',
  {
    origin: text().notNull(),
    documentId: text().notNull(),
    /** The file or page that it was read from. */
    path: text().notNull(),
    firstImportId: text().notNull(),
    importId: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.origin, table.documentId] }), index().on(table.documentId)],
);

/** Which passages each answer cited: an index over runs' outcomes, filled in the background, for answer recall. */
export const citedPassages = pgTable(
  'cited_passages',
  {
    runId: runId(),
    chunkId: text().notNull(),
    documentId: text().notNull(),
    answeredAt: moment().notNull(),
    /** The article's latest revision that staff have dealt with for this answer, or else the one that it cited. */
    settledRevision: integer().notNull(),
    correctedAt: moment(),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.chunkId] }),
    index().on(table.documentId, table.runId),
    index().on(table.answeredAt),
  ],
);

/** Refused questions that staff have written an article for, or have decided to leave. */
export const settledQuestions = pgTable('settled_questions', {
  runId: runId().primaryKey(),
});
