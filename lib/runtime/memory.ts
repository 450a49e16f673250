import type { Platform } from '@/lib/platform/platform';
import type { Memories, Projection } from '@/lib/runs/ports';
import type { Tool } from '@/lib/tools/tool';
import type { Runtime } from './runtime';

export async function wireMemory(_platform: Platform, _needs: Pick<Runtime, 'models' | 'auth'>) {
  return {
    recall: (async () => undefined) as Memories['recall'],
    projections: [] as Projection[],
    tools: [] as Tool[],
  };
}
