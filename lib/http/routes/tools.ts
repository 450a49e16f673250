import * as api from '@/lib/protocol/api/tools';
import { done, wholeList } from '../responses';
import { route } from '../route';

export const toolsRoutes = [
  route(api.listTools, ({ runtime }) => runtime.toolbox.list().then(wholeList)),
  route(api.addTool, ({ runtime, principal, body }) => runtime.toolbox.add(principal, body)),
  route(api.getTool, ({ runtime, params }) => runtime.toolbox.describe(params.name)),
  route(api.saveTool, ({ runtime, principal, params, body }) => runtime.toolbox.save(principal, params.name, body)),
  route(api.switchTool, ({ runtime, principal, params, body }) =>
    runtime.toolbox.setEnabled(principal, params.name, body.enabled).then(done),
  ),
  route(api.removeTool, ({ runtime, principal, params }) => runtime.toolbox.remove(principal, params.name).then(done)),
  route(api.testTool, ({ runtime, principal, params, body }) => runtime.toolbox.test(principal, params.name, body)),
  route(api.discoverTools, ({ runtime, body }) => runtime.toolbox.discover(body).then(wholeList)),
];
