import { bigint, index, integer, jsonb, pgTable, text, timestamp } from 'drizzle-orm/pg-core';

const moment = () => timestamp({ withTimezone: true });
const role = () => text({ enum: ['owner', 'staff'] });

export const members = pgTable('members', {
  id: text().primaryKey(),
  /** In lower case. */
  email: text().notNull().unique(),
  name: text().notNull(),
  role: role().notNull(),
  passwordHash: text().notNull(),
  /** A session carries the epoch that it began in, so raising this ends every session. */
  sessionEpoch: integer().notNull().default(0),
  createdAt: moment().notNull().defaultNow(),
  lastSignInAt: moment(),
});

/** One-time links: an invitation, or a password reset when `memberId` is set. */
export const invitations = pgTable('invitations', {
  id: text().primaryKey(),
  digest: text().notNull().unique(),
  email: text().notNull().unique(),
  role: role().notNull(),
  memberId: text().references(() => members.id, { onDelete: 'cascade' }),
  /** A link dies with the account that made it. */
  createdBy: text().references(() => members.id, { onDelete: 'cascade' }),
  createdAt: moment().notNull().defaultNow(),
  expiresAt: moment().notNull(),
});

export const apiKeys = pgTable('api_keys', {
  id: text().primaryKey(),
  name: text().notNull(),
  digest: text().notNull().unique(),
  /** The key's last characters, to tell keys apart. */
  hint: text().notNull(),
  scopes: text().array().notNull(),
  createdBy: text().notNull(),
  createdAt: moment().notNull().defaultNow(),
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
