import type { Platform } from '@/lib/platform/platform';
import type { Knowledge } from '@/lib/runs/ports';
import type { Runtime } from './runtime';

export async function wireKnowledge(_platform: Platform, _needs: Pick<Runtime, 'models'>) {
  return {} as Knowledge;
}
