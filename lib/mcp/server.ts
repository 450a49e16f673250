import {
  createMcpHandler,
  type McpHttpHandler,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { missingScope } from '@/lib/auth/grants';
import { can } from '@/lib/policy/principals';
import { Problem } from '@/lib/protocol/errors';
import type { Principal } from '@/lib/protocol/scopes';
import type { Runtime } from '@/lib/runtime/runtime';
import { version } from '@/package.json';
import { offerSkills } from './skills';
import { callTool, listTools, offeredTool } from './tools';

const INSTRUCTIONS =
  "Search this company's help centre before you answer a question about it, and cite the articles that you use. " +
  'A ticket exists only once staff have approved it.';
const LOOPBACK = /^https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;

const toolCall = z.object({
  method: z.literal('tools/call'),
  params: z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).optional().catch(undefined) }),
});

/** Answers one request of either protocol revision. Nothing is kept between requests, so any instance will do. */
export async function serveMcp(runtime: Runtime, principal: Principal, request: Request, body: unknown) {
  checkOrigin(runtime, request.headers.get('origin'));
  for (const message of [body].flat()) await admit(runtime, principal, message);
  const authInfo = { token: '', clientId: principal.id, scopes: principal.scopes, extra: { principal } };
  return handlerOf(runtime).fetch(request, { parsedBody: body, authInfo });
}

const handlers = new WeakMap<Runtime, McpHttpHandler>();

/** Shared by all requests, so that the SDK's limit on open subscriptions holds. */
function handlerOf(runtime: Runtime): McpHttpHandler {
  const handler =
    handlers.get(runtime) ??
    createMcpHandler(({ authInfo }) => createServer(runtime, authInfo?.extra?.principal as Principal), {
      onerror: (err) => runtime.log.debug({ err }, 'An MCP request was refused'),
    });
  handlers.set(runtime, handler);
  return handler;
}

/** The Host header is no guide here, since a page that rebinds its own name to this server controls both. */
function checkOrigin({ settings: { VOUCH_PUBLIC_URL } }: Runtime, origin: string | null): void {
  if (origin === null || LOOPBACK.test(origin)) return;
  if (VOUCH_PUBLIC_URL && origin === new URL(VOUCH_PUBLIC_URL).origin) return;
  throw new Problem('foreign_origin', 'MCP does not take requests from pages of other sites.');
}

/** The refusals that the specification wants as HTTP statuses, and so must come before the SDK answers. */
async function admit(runtime: Runtime, principal: Principal, message: unknown): Promise<void> {
  const { params } = toolCall.safeParse(message).data ?? {};
  if (!params) return;
  await runtime.auth.limits.admitToolCall(principal);
  const tool = offeredTool(runtime, params.name);
  if (!tool || can(principal, tool.scope)) return;
  // The policy denies it, and the denial is recorded like any other.
  await callTool(runtime, principal, tool, params.arguments);
  throw missingScope(tool.name, [tool.scope]);
}

function createServer(runtime: Runtime, principal: Principal): Server {
  const server = new Server(
    { name: 'vouch', title: 'Vouch', version },
    { capabilities: { tools: {}, prompts: {}, resources: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', () => ({ tools: listTools(runtime, principal) }));
  server.setRequestHandler('tools/call', ({ params }) => {
    const tool = offeredTool(runtime, params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'There is no such tool.');
    return callTool(runtime, principal, tool, params.arguments);
  });
  offerSkills(server, runtime, principal);
  return server;
}
