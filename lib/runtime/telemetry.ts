import type { Platform } from '@/lib/platform/platform';
import type { Observer } from '@/lib/runs/ports';

/** The OpenTelemetry SDK is loaded only when there is somewhere to send spans. */
export async function wireTelemetry(platform: Platform): Promise<Observer[]> {
  const endpoint = platform.settings.OTEL_EXPORTER_OTLP_ENDPOINT;
  if (!endpoint) return [];
  const { createSpanObserver } = await import('./spans');
  return [createSpanObserver(platform, endpoint)];
}
