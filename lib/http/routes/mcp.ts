import { mcp } from '@/lib/protocol/api/entrances';
import { route } from '../route';

export const mcpRoutes = [
  route(mcp, async ({ runtime, principal, request, body }) =>
    (await import('@/lib/mcp/server')).serveMcp(runtime, principal, request, body),
  ),
];
