import { bigint, index, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { createdAt, moment } from './columns';

const role = () => text({ enum: ['owner', 'staff'] });

export const members = pgTable('members', {
  id: text().primaryKey(),
  /** In lower case. */
  email: text().notNull().unique(),
  name: text().notNull(),
  role: role().notNull(),
  passwordHash: text().notNull(),
  createdAt: createdAt(),
  lastSignInAt: moment(),
});

/** The session cookie holds a token whose digest is here, so deleting the row ends the session on every instance. */
export const sessions = pgTable('sessions', {
  digest: text().primaryKey(),
  memberId: text()
    .notNull()
    .references(() => members.id, { onDelete: 'cascade' }),
  expiresAt: moment().notNull(),
});

/** One-time links: an invitation, or a password reset when `memberId` is set. */
export const invitations = pgTable('invitations', {
  id: text().primaryKey(),
  digest: text().notNull().unique(),
  email: text().notNull().unique(),
  role: role().notNull(),
  memberId: text().references(() => members.id, { onDelete: 'cascade' }),
  /** A link is withdrawn when the member or key that made it loses its rights. */
  createdBy: text().notNull(),
  createdAt: createdAt(),
  expiresAt: moment().notNull(),
});

export const apiKeys = pgTable('api_keys', {
  id: text().primaryKey(),
  name: text().notNull(),
  digest: text().notNull().unique(),
  /** The key's last characters, to tell keys apart. */
  hint: text().notNull(),
  scopes: text().array().notNull(),
  creatorName: text().notNull(),
  createdAt: createdAt(),
  lastUsedAt: moment(),
  revokedAt: moment(),
});

/** What each limit has counted in its current window. */
export const limitCounters = pgTable(
  'limit_counters',
  {
    key: text().primaryKey(),
    count: bigint({ mode: 'number' }).notNull(),
    expiresAt: moment().notNull(),
  },
  (table) => [index().on(table.expiresAt)],
);

/** Each instance's open streams by caller. A row that its instance stops renewing no longer counts. */
export const openStreams = pgTable('open_streams', {
  instance: text().primaryKey(),
  counts: jsonb().$type<Record<string, number>>().notNull(),
  expiresAt: moment().notNull(),
});
