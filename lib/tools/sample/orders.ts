import { z } from 'zod';
import { ToolError } from '../tool';

/** Ages are fixed, so the sample behaves the same on any day. ORD-1004 to ORD-1006 sit at the refund limits. */
const ORDERS = [
  { order_id: 'ORD-1001', item: 'Enamel mug set', total: 39, days_since_delivery: 5 },
  { order_id: 'ORD-1002', item: 'Wool blanket', total: 79, days_since_delivery: 45 },
  { order_id: 'ORD-1003', item: 'Two-person tent', total: 349, days_since_delivery: 3 },
  { order_id: 'ORD-1004', item: 'Daypack', total: 100, days_since_delivery: 30 },
  { order_id: 'ORD-1005', item: 'Camping lantern', total: 24.5, days_since_delivery: 31 },
  { order_id: 'ORD-1006', item: 'Rain jacket', total: 100.01, days_since_delivery: 10 },
  { order_id: 'ORD-1007', item: 'Trail stove', total: 64, days_since_delivery: null },
];

export const orderId = z.string().trim().toUpperCase().min(1).max(40).describe('Such as ORD-1001');

export const findOrder = (id: string) => ORDERS.find(({ order_id }) => order_id === id);

export function readOrder(id: string) {
  const order = findOrder(id);
  if (!order) throw new ToolError('There is no such order.');
  return { ...order, price: `$${order.total.toFixed(2)}` };
}
