import type { Planners } from '@/lib/agent/step';
import type { Platform } from '@/lib/platform/platform';
import { workflowPlanner } from '@/lib/workflows/planner';
import { supervisorPlanner } from '@/lib/workflows/supervisor';

export async function wireWorkflows(_platform: Platform) {
  return { planners: { workflow: workflowPlanner, supervisor: supervisorPlanner } satisfies Planners };
}
