import type { Platform } from '@/lib/platform/platform';

export async function wireWidget(_platform: Platform) {
  return {};
}
