import type { Platform } from '@/lib/platform/platform';
import type { Runtime } from './runtime';

export async function wireEvals(
  _platform: Platform,
  _needs: Pick<Runtime, 'runs' | 'skills' | 'models' | 'knowledge' | 'auth'>,
) {
  return {};
}
