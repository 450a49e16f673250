import type { Db } from '@/db/client';

export interface TicketSummary {
  /** Short enough to read aloud, such as `T-1001`. */
  id: string;
  subject: string;
  status: string;
}

/** What the ticket tools need from the desk. */
export interface Tickets {
  /** Writes the ticket, and its notifications, in the given transaction. */
  create(
    tx: Db,
    ticket: { owner: string; runId: string; conversationId: string; subject: string; description: string },
  ): Promise<TicketSummary>;
  /** One of this owner's tickets, by its id or by the id of the run that proposed it. */
  find(owner: string, id: string): Promise<TicketSummary | null>;
}
