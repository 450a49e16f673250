import type { Platform } from '@/lib/platform/platform';
import type { Connection, OperatorTool, ToolDraft, ToolSummary } from '@/lib/protocol/api/tools';
import { notFound, Problem } from '@/lib/protocol/errors';
import type { Principal } from '@/lib/protocol/scopes';
import { createEditor } from './operator/editor';
import { listRemoteTools } from './operator/mcp';
import { createRegistry, type Entry } from './operator/registry';
import { tryTool } from './operator/trial';
import type { Tool } from './tool';

const approvalOf = (risk: Tool['risk'], limit: unknown) =>
  risk === 'low' ? 'never' : limit ? 'above_limit' : 'always';

/** Every tool by name. One in code comes before an operator's, and an operator's before the sample shop's. */
export async function createToolbox(platform: Platform, inCode: Tool[], inSample: () => Tool[]) {
  const registry = await createRegistry(platform);
  const editor = createEditor(platform, registry);
  const code = new Map(inCode.map((tool) => [tool.name, tool]));

  function find(name: string): Tool | undefined {
    if (registry.isOff(name)) return undefined;
    const entry = registry.entries().get(name);
    if (code.has(name) || !entry) return code.get(name) ?? inSample().find((tool) => tool.name === name);
    return entry.changed ? undefined : entry.opened?.tool;
  }

  function statusOf({ name, opened, changed }: Entry): ToolSummary['status'] {
    if (registry.isOff(name)) return 'off';
    if (!opened) return 'locked';
    return changed ? 'held' : 'on';
  }

  async function list(): Promise<ToolSummary[]> {
    await registry.refresh();
    const summaries = (source: 'code' | 'sample', tools: Tool[]) =>
      tools.map(({ name, description, scope, effect, risk, needsApproval }): ToolSummary => {
        const status = registry.isOff(name) ? 'off' : 'on';
        return { name, description, scope, effect, source, status, approval: approvalOf(risk, needsApproval) };
      });
    const own = [...registry.entries().values()].map((entry): ToolSummary => {
      const { description, scope, effect, kind: source, risk, approval_above } = entry.settings;
      const approval = approvalOf(risk, approval_above);
      return { name: entry.name, description, scope, effect, source, approval, status: statusOf(entry) };
    });
    const sample = inSample().filter(({ name }) => !code.has(name) && !registry.entries().has(name));
    return [...own, ...summaries('sample', sample), ...summaries('code', [...code.values()])].sort((one, other) =>
      one.name.localeCompare(other.name),
    );
  }

  async function describe(name: string): Promise<OperatorTool> {
    const entry = await editor.read(name);
    const { url = '', headers = {} } = entry.opened?.connection ?? {};
    const { settings, changed } = entry;
    return { ...settings, name, status: statusOf(entry), url, header_names: Object.keys(headers), changed };
  }

  return {
    find,
    list,
    describe,
    remove: editor.remove,
    checkRemotes: registry.checkRemotes,
    discover: (connection: Connection) => listRemoteTools(platform.outbound, connection),

    async add(actor: Principal, { name, ...draft }: ToolDraft & { name: string }) {
      if (code.has(name)) throw new Problem('conflict', 'A built-in tool has this name.');
      await editor.add(actor, name, draft);
      return describe(name);
    },

    async save(actor: Principal, name: string, draft: ToolDraft) {
      await editor.save(actor, name, draft);
      return describe(name);
    },

    async setEnabled(actor: Principal, name: string, enabled: boolean) {
      if (!(await list()).some((tool) => tool.name === name)) throw notFound('tool');
      await editor.setEnabled(actor, name, enabled);
    },

    /** A tool that is switched off can be tested, so that it can be tried before customers reach it. */
    async test(actor: Principal, name: string, request: Parameters<typeof tryTool>[3]) {
      const { opened, changed } = await editor.read(name);
      if (!opened || changed) throw new Problem('conflict', 'Review and save this tool first.');
      return tryTool(platform, actor, opened.tool, request);
    },
  };
}
