import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/server';
import { digestOf } from '@/lib/platform/digest';
import { can } from '@/lib/policy/principals';
import { Problem } from '@/lib/protocol/errors';
import type { Principal } from '@/lib/protocol/scopes';
import type { Runtime } from '@/lib/runtime/runtime';
import type { Tool } from '@/lib/tools/tool';

const TITLES = new Map([
  ['search_kb', 'Search the help centre'],
  ['get_article', 'Read an article'],
  ['create_support_ticket', 'Propose a support ticket'],
  ['get_ticket_status', "Look up a ticket's status"],
]);

const MAX_KEY_LENGTH = 200;
const IDEMPOTENCY_KEY = {
  type: 'string',
  maxLength: MAX_KEY_LENGTH,
  description:
    'A repeat with the same key returns the first request. Without a key, a repeat with the same arguments does.',
};

/** One of the tools that MCP offers, unless the operator has switched it off. */
export const offeredTool = ({ toolbox }: Runtime, name: string) => (TITLES.has(name) ? toolbox.find(name) : undefined);

export function listTools(runtime: Runtime, principal: Principal): ListedTool[] {
  return [...TITLES].flatMap(([name, title]) => {
    const tool = offeredTool(runtime, name);
    if (!tool || !can(principal, tool.scope)) return [];
    const reads = tool.effect === 'read';
    const { properties, ...schema } = tool.spec.parameters;
    const own = properties as Record<string, Record<string, string>>;
    return {
      name,
      title,
      description: reads ? tool.description : `${tool.description} It returns a pending_id until staff have decided.`,
      inputSchema: {
        ...schema,
        type: 'object',
        properties: reads ? own : { ...own, idempotency_key: IDEMPOTENCY_KEY },
      },
      annotations: { title, readOnlyHint: reads, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    };
  });
}

/** Calls a tool as a run of its own, so that the chat's policy, approvals and log apply. */
export async function callTool(
  runtime: Runtime,
  principal: Principal,
  tool: Tool,
  { idempotency_key: key, ...input }: Record<string, unknown> = {},
): Promise<CallToolResult> {
  if (key !== undefined && (typeof key !== 'string' || key.length > MAX_KEY_LENGTH)) {
    return failure(`idempotency_key must be a string of at most ${MAX_KEY_LENGTH} characters.`);
  }
  // A client repeats a call whose connection broke, and not every client knows to send a key.
  const idempotencyKey = tool.effect === 'read' ? undefined : `mcp:${key || digestOf([tool.name, input])}`;
  const client = { client: maskedId(principal), scope: tool.scope, tool: tool.name };
  try {
    const { run_id, status, result } = await runtime.runs.call({
      principal,
      tool: tool.name,
      arguments: input,
      idempotencyKey,
    });
    runtime.log.info({ ...client, run_id, status }, 'MCP tool call');
    if (status === 'completed') return success(result as Record<string, unknown>);
    if (status !== 'pending') return failure(String(result));
    const message = 'Staff have to approve this first. Pass pending_id to get_ticket_status to see what they decided.';
    return success({ status, pending_id: run_id, message });
  } catch (err) {
    if (err instanceof Problem) return failure(err.message);
    // The SDK would send the client the error's own message, which can hold SQL.
    runtime.log.error({ err, ...client }, 'An MCP tool call failed');
    return failure('Something went wrong on our side. It is safe to repeat the call.');
  }
}

/** Enough of the key's id to tell clients apart in a log. The id is no part of the key. */
const maskedId = ({ kind, id }: Principal) => `${kind}:***${id.slice(-5)}`;

const success = (value: Record<string, unknown>): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: value,
});

const failure = (text: string): CallToolResult => ({ content: [{ type: 'text', text }], isError: true });
