import type { Planners } from '@/lib/agent/step';
import type { Platform } from '@/lib/platform/platform';
import type { Tool } from '@/lib/tools/tool';
import type { Runtime } from './runtime';

export async function wireReview(_platform: Platform, _needs: Pick<Runtime, 'models' | 'auth'>) {
  return { planners: {} as Planners, tools: [] as Tool[] };
}
