import type { Platform } from '@/lib/platform/platform';
import type { Models } from '@/lib/runs/ports';

export async function wireModels(_platform: Platform) {
  return {} as Models;
}
