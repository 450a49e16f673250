import { z } from 'zod';
import type { CallResult } from '@/lib/agent/model';
import type { Wording } from './wording';

export const OPEN_TICKET = 'create_support_ticket';
export const TICKET_STATUS = 'get_ticket_status';

const ticket = z.object({ ticket_id: z.string(), status: z.string() });
const MAX_FIELDS = 12;

export const ticketIn = ({ status, result }: CallResult) =>
  status === 'completed' ? ticket.safeParse(result).data : undefined;

/** Tells the customer how a call ended, and nothing more than its result shows. */
export function reportCall(call: CallResult, words: Wording): string {
  const found = ticketIn(call);
  if (call.status === 'unknown') return words.call.unknown;
  if (call.tool === TICKET_STATUS && call.status !== 'denied') {
    return found ? words.ticket.status(found.ticket_id, found.status) : words.ticket.notFound;
  }
  if (call.tool === OPEN_TICKET && found) return words.ticket.opened(found.ticket_id);
  if (call.status === 'completed') return call.notice ?? `${words.call.found}\n\n${listFields(call.result)}`;
  return (call.tool === OPEN_TICKET ? words.ticket : words.call)[call.status === 'denied' ? 'denied' : 'failed'];
}

function listFields(result: unknown): string {
  if (typeof result !== 'object' || result === null) return String(result);
  return Object.entries(result)
    .filter(([, value]) => typeof value !== 'object')
    .slice(0, MAX_FIELDS)
    .map(([name, value]) => `- ${name.replaceAll('_', ' ')}: ${value}`)
    .join('\n');
}
