import type { Platform } from '@/lib/platform/platform';
import type { Runtime } from './runtime';

export async function wireImports(_platform: Platform, _needs: Pick<Runtime, 'knowledge' | 'desk'>) {
  return {};
}
