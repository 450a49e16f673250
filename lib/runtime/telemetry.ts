import type { Platform } from '@/lib/platform/platform';
import type { Observer } from '@/lib/runs/ports';

export async function wireTelemetry(_platform: Platform) {
  return [] as Observer[];
}
