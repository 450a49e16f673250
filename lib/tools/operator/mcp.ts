import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import type { Outbound } from '@/lib/platform/outbound';
import { storableValue } from '@/lib/platform/text';
import { canonicalJson } from '@/lib/policy/canonical';
import { type Connection, type RemoteDefinition, type RemoteTool, remoteTool } from '@/lib/protocol/api/tools';
import { Problem } from '@/lib/protocol/errors';
import { version } from '@/package.json';
import { ToolError } from '../tool';
import type { Request } from './http';
import { NotDelivered, resultFrom } from './results';
import { withoutSecrets } from './secrets';

const LIST_TIMEOUT_MS = 15_000;
/** Above any tool's own timeout, which arrives as the signal. */
const SDK_TIMEOUT_MS = 180_000;
const REFUSED_UNREAD = [-32601, -32602];

export const isSameDefinition = (one: RemoteDefinition, other: RemoteDefinition) =>
  one.description === other.description && canonicalJson(one.input_schema) === canonicalJson(other.input_schema);

/** Connects and reads the server's tools. Its annotations, such as "read-only", are left behind on purpose. */
async function connect(outbound: Outbound, connection: Connection, signal: AbortSignal) {
  const sdk = await import('@modelcontextprotocol/client');
  const client: Client = new sdk.Client({ name: 'vouch', version }, { versionNegotiation: { mode: 'auto' } });
  const transport = new sdk.StreamableHTTPClientTransport(new URL(connection.url), {
    requestInit: { headers: connection.headers },
    fetch: (url, init) =>
      outbound.fetch(url, {
        ...init,
        headers: [...new Headers(init?.headers)],
        redirect: 'manual',
        signal: AbortSignal.any([signal, ...(init?.signal ? [init.signal] : [])]),
      }),
  });
  const close = () => void Promise.allSettled([transport.terminateSession().finally(() => client.close())]);
  try {
    await client.connect(transport, { signal });
    const { tools } = await client.listTools(undefined, { signal });
    const offered = tools.flatMap(({ name, description = '', inputSchema }) => {
      const tool = withoutSecrets(storableValue({ name, description, input_schema: inputSchema }), connection);
      return remoteTool.safeParse(tool).data ?? [];
    });
    return { client, offered, close };
  } catch (error) {
    close();
    const detail = withoutSecrets((error as Error).message, connection).slice(0, 300);
    throw new Problem('upstream_failed', `The MCP server could not be read. ${detail}`);
  }
}

export async function listRemoteTools(outbound: Outbound, connection: Connection): Promise<RemoteTool[]> {
  const { offered, close } = await connect(outbound, connection, AbortSignal.timeout(LIST_TIMEOUT_MS));
  close();
  return offered;
}

function contentOf({ structuredContent, content }: CallToolResult): unknown {
  const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
  return structuredContent ?? resultFrom(text);
}

interface Reviewed extends RemoteDefinition {
  remoteName: string;
  /** Told what the server says now, when that is not what the operator reviewed. */
  onChange(found: RemoteDefinition): Promise<void>;
}

/** Reads the definition on the connection that then makes the call, so a changed tool is never called. */
export async function callMcp(outbound: Outbound, reviewed: Reviewed, connection: Connection, request: Request) {
  const { input, signal } = request;
  const sending = { url: connection.url, headers: { ...connection.headers, ...request.headers } };
  const { client, offered, close } = await connect(outbound, sending, signal).catch((error) => {
    throw new NotDelivered(error.message);
  });
  try {
    const found = offered.find(({ name }) => name === reviewed.remoteName);
    if (!found) throw new NotDelivered('The MCP server no longer has this tool.');
    if (!isSameDefinition(found, reviewed)) {
      await reviewed.onChange(found);
      throw new NotDelivered('The MCP server has changed this tool, so it is held until the operator reviews it.');
    }
    const answer = await client
      .callTool({ name: found.name, arguments: input }, { signal, timeout: SDK_TIMEOUT_MS })
      .catch((error) => {
        // The SDK uses the same code for a result that misses its schema, and by then the tool has run.
        const isRefusal =
          REFUSED_UNREAD.includes(error?.code) && !/structured content|output schema/i.test(error.message);
        throw isRefusal ? new ToolError(withoutSecrets(error.message, connection)) : error;
      });
    const result = withoutSecrets(contentOf(answer), connection);
    if (answer.isError) throw new ToolError(typeof result === 'string' ? result : JSON.stringify(result));
    return result;
  } finally {
    close();
  }
}
