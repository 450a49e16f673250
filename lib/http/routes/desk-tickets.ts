import * as api from '@/lib/protocol/api/desk-tickets';
import { route } from '../route';

export const ticketRoutes = [
  route(api.listTickets, ({ runtime, query }) => runtime.desk.tickets.list(query)),
  route(api.getTicket, ({ runtime, params }) => runtime.desk.tickets.get(params.id)),
  route(api.updateTicket, ({ runtime, params, body }) => runtime.desk.tickets.setStatus(params.id, body.status)),
];
