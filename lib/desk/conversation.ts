import { eq } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { deskMessages } from '@/db/schema/desk';
import { conversations } from '@/db/schema/runs';
import { newId } from '@/lib/platform/ids';
import type { MessageEntry } from '@/lib/protocol/api/desk-chat';
import { notFound, Problem } from '@/lib/protocol/errors';
import type { Principal } from '@/lib/protocol/scopes';

/** What the desk asks of the run log, inside its own transaction. A returned function is called after the commit. */
export interface RunLog {
  openConversation(tx: Db, principal: Principal): Promise<string>;
  silence(tx: Db, conversationId: string): Promise<() => void>;
  unsilence(tx: Db, conversationId: string): Promise<void>;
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
