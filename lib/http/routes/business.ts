import * as memory from '@/lib/protocol/api/memory';
import * as tools from '@/lib/protocol/api/tools';
import { getWorkflow } from '@/lib/protocol/api/workflows';
import { route } from '../route';

const done = () => ({ ok: true as const });
const wholeList = <Item>(items: Item[]) => ({ items, next_cursor: null });

export const businessRoutes = [
  route(tools.listTools, ({ runtime }) => runtime.toolbox.list().then(wholeList)),
  route(tools.addTool, ({ runtime, principal, body }) => runtime.toolbox.add(principal, body)),
  route(tools.getTool, ({ runtime, params }) => runtime.toolbox.describe(params.name)),
  route(tools.saveTool, ({ runtime, principal, params, body }) => runtime.toolbox.save(principal, params.name, body)),
  route(tools.switchTool, ({ runtime, principal, params, body }) =>
    runtime.toolbox.setEnabled(principal, params.name, body.enabled).then(done),
  ),
  route(tools.removeTool, ({ runtime, principal, params }) =>
    runtime.toolbox.remove(principal, params.name).then(done),
  ),
  route(tools.testTool, ({ runtime, principal, params, body }) => runtime.toolbox.test(principal, params.name, body)),
  route(tools.discoverTools, ({ runtime, body }) => runtime.toolbox.discover(body).then(wholeList)),

  route(getWorkflow, async ({ runtime, params }) => {
    const { manifest } = await runtime.skills.version(params.name, params.version);
    return { workflow: manifest.workflow ?? null };
  }),

  route(memory.listFacts, ({ runtime, query }) => runtime.memory.facts.list(query.customer).then(wholeList)),
  route(memory.addFact, ({ runtime, principal, body }) =>
    runtime.memory.facts.add(principal, body.conversation_id, body.text),
  ),
  route(memory.correctFact, ({ runtime, principal, params, body }) =>
    runtime.memory.facts.correct(principal, params.id, body.text),
  ),
  route(memory.forgetFact, ({ runtime, principal, params }) =>
    runtime.memory.facts.forget(principal, params.id).then(done),
  ),
];
