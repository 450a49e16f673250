import { boolean, integer, json, pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { Verdict, VersionOrigin, VersionStatus } from '@/lib/protocol/api/skills';
import type { Manifest } from '@/lib/protocol/skill';
import { bytes, createdAt, moment } from './columns';

/** Which version serves. Every change to a skill's versions is made under this row's lock. */
export const skills = pgTable('skills', {
  name: text().primaryKey(),
  published: text(),
  canary: text(),
  /** The percentage of conversations that get the canary. */
  canaryShare: integer().notNull().default(0),
  canarySince: moment(),
  openToVisitors: boolean().notNull().default(false),
  /** Null until the operator decides: then shipped versions are open and their own are not. */
  openDownload: boolean(),
});

export const skillName = () =>
  text()
    .notNull()
    .references(() => skills.name, { onDelete: 'cascade' });

/** A version's content never changes. Only the columns from `status` on do. */
export const skillVersions = pgTable(
  'skill_versions',
  {
    id: text().primaryKey(),
    skill: skillName(),
    version: text().notNull(),
    origin: text().$type<VersionOrigin>().notNull(),
    basedOn: text(),
    note: text(),
    createdBy: text().notNull(),
    createdAt: createdAt(),
    /** The ZIP that people download, with one wrapper folder. */
    archive: bytes().notNull(),
    sha256: text().notNull(),
    /** The same files with no wrapper, as the discovery index needs them. */
    flatArchive: bytes().notNull(),
    flatSha256: text().notNull(),
    /** Of the files as they came, before the version was stamped. Seeding recognises a shipped folder by it. */
    sourceDigest: text().notNull(),
    description: text().notNull(),
    instructions: text().notNull(),
    manifest: json().$type<Manifest>().notNull(),
    references: json().$type<string[]>().notNull(),
    status: text().$type<VersionStatus>().notNull().default('draft'),
    verdict: json().$type<Verdict>(),
    approvedBy: text(),
    publishedAt: moment(),
    /** The version that it took over from, which a rollback returns to. */
    replaced: text(),
  },
  (table) => [unique().on(table.skill, table.version)],
);
