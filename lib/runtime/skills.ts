import type { Platform } from '@/lib/platform/platform';
import type { Skills } from '@/lib/runs/ports';
import type { Runtime } from './runtime';

export async function wireSkills(_platform: Platform, _needs: Pick<Runtime, 'knowledge'>) {
  return {} as Skills;
}
