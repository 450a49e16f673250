import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import { sampleRefunds } from '@/db/schema/tools';
import { ownerOf } from '@/lib/policy/principals';
import { defineTool } from '../tool';
import { findOrder, orderId, readOrder } from './orders';

export const queryOrder = defineTool({
  name: 'query_order',
  description: 'Look up an order of the sample shop: its item, total and status, and the days since it was delivered.',
  input: z.object({ order_id: orderId }),
  scope: 'orders:read',
  risk: 'low',
  effect: 'read',
  async run({ order_id }, { db, principal }) {
    if (!findOrder(order_id)) return { result: { order_id, status: 'not_found' } };
    const order = readOrder(order_id);
    const isTheirs = and(eq(sampleRefunds.owner, ownerOf(principal)), eq(sampleRefunds.orderId, order_id));
    const shipping = order.days_since_delivery === null ? 'in_transit' : 'delivered';
    return { result: { ...order, status: (await db.$count(sampleRefunds, isTheirs)) ? 'refunded' : shipping } };
  },
});
