import { z } from 'zod';
import { endpoint } from '../endpoint';
import { workflow } from '../workflow';

export const getWorkflow = endpoint({
  method: 'GET',
  path: '/api/skills/{name}/versions/{version}/workflow',
  summary: "A version's graph, or null when it is not a workflow",
  scope: ['skills:read', 'runs:read'],
  response: z.object({ workflow: workflow.nullable() }),
});
