import { getWorkflow } from '@/lib/protocol/api/workflows';
import { route } from '../route';

export const workflowsRoutes = [
  route(getWorkflow, async ({ runtime, params }) => {
    const { manifest } = await runtime.skills.version(params.name, params.version);
    return { workflow: manifest.workflow ?? null };
  }),
];
