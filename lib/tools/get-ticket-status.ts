import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/client';
import { approvals, runs } from '@/db/schema/runs';
import { ownerOf } from '@/lib/policy/principals';
import type { Tickets } from './tickets';
import { defineTool, ToolError } from './tool';

/** Until a ticket exists, the id of the run that proposed it stands for it. */
async function proposalStatus(db: Db, owner: string, runId: string) {
  const [proposal] = await db
    .select({ status: approvals.status, finishedAt: runs.finishedAt })
    .from(approvals)
    .innerJoin(runs, eq(runs.id, approvals.runId))
    .where(and(eq(runs.id, runId), eq(runs.owner, owner), eq(approvals.tool, 'create_support_ticket')));
  if (proposal?.status !== 'approved') return proposal?.status;
  return proposal.finishedAt ? 'failed' : 'pending';
}

export const getTicketStatus = (tickets: Tickets) =>
  defineTool({
    name: 'get_ticket_status',
    description: "Look up one of the caller's own tickets, by its number (such as T-1001) or its pending id.",
    input: z.object({ ticket_id: z.string().trim().min(1).max(64) }),
    scope: 'ticket:write',
    risk: 'low',
    effect: 'read',
    async run({ ticket_id }, { principal, db }) {
      const owner = ownerOf(principal);
      // In this order, a ticket that is created between the two reads is found by the second.
      const proposed = await proposalStatus(db, owner, ticket_id);
      const ticket = await tickets.find(owner, ticket_id);
      if (ticket) return { result: { ticket_id: ticket.id, subject: ticket.subject, status: ticket.status } };
      if (proposed) return { result: { ticket_id, status: proposed } };
      throw new ToolError('There is no such ticket among yours.');
    },
  });
