import type { Planners } from '@/lib/agent/step';
import type { Platform } from '@/lib/platform/platform';

export async function wireWorkflows(_platform: Platform) {
  return { planners: {} as Planners };
}
