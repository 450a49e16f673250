import { eq, sql } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { deskMessages } from '@/db/schema/desk';
import { conversations } from '@/db/schema/runs';
import { newId } from '@/lib/platform/ids';
import type { MessageEntry } from '@/lib/protocol/api/desk-chat';
import { notFound, Problem } from '@/lib/protocol/errors';
import type { Principal } from '@/lib/protocol/scopes';

/** What the desk does to the log, inside its own transaction. Each returns what to call once that has committed. */
export interface RunLog {
  /** Opens a conversation that has no run yet, and returns its id. */
  openConversation(tx: Db, principal: Principal): Promise<string>;
  /** Locks the conversation and tells its unfinished runs: after this commit the agent says nothing more in it. */
  silence(tx: Db, conversationId: string): Promise<() => void>;
  /** Hands the conversation back to the agent. */
  unsilence(tx: Db, conversationId: string): Promise<void>;
  /** Ends their runs, and blanks their payloads, messages, outcomes, drafts and approvals. The envelopes stay. */
  erase(tx: Db, conversationIds: string[]): Promise<() => void>;
}

const select = (db: Db, id: string) => db.select().from(conversations).where(eq(conversations.id, id));

/** With `owner`, somebody else's conversation is as absent as one that never was. */
function found([row]: (typeof conversations.$inferSelect)[], owner?: string) {
  if (!row || (owner !== undefined && row.owner !== owner)) throw notFound('conversation');
  return row;
}

export const readConversation = async (db: Db, id: string, owner?: string) => found(await select(db, id), owner);

/** Every write to a conversation starts here. The lock keeps it from slipping in behind an erasure. */
export async function lockConversation(tx: Db, id: string, owner?: string) {
  const row = found(await select(tx, id).for('no key update'), owner);
  if (row.erasedAt) throw new Problem('conflict', 'This conversation has been erased.');
  return row;
}

/** Holds off an erasure until the transaction ends, so that no copy of erased words can be written after it. */
export async function isStillKept(tx: Db, id: string): Promise<boolean> {
  const [row] = await select(tx, id).for('share');
  return row?.erasedAt === null;
}

/** A conversation's first message, for a query over `conversations`. */
export const firstMessage = sql<string>`coalesce(
  (select left(message, 800) from runs where conversation_id = conversations.id and turn = 1 and parent_id is null),
  (select left(text, 800) from desk_messages
    where conversation_id = conversations.id and kind = 'request' order by id limit 1),
  '')`;

export const toMessageEntry = (row: typeof deskMessages.$inferSelect): MessageEntry => ({
  type: row.kind,
  id: row.id,
  at: row.createdAt.toISOString(),
  author: row.author,
  text: row.text,
});

export async function addMessage(tx: Db, fields: Omit<typeof deskMessages.$inferInsert, 'id' | 'createdAt'>) {
  const row = { id: newId('say'), author: null, createdAt: new Date(), ...fields };
  await tx.insert(deskMessages).values(row);
  await tx.update(conversations).set({ updatedAt: row.createdAt }).where(eq(conversations.id, row.conversationId));
  return toMessageEntry(row);
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const characters = [
    ...text
      .slice(0, 4 * length)
      .replaceAll(/\s+/g, ' ')
      .trim(),
  ];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}
