import type { Platform } from '@/lib/platform/platform';
import type { Desk, LogAccess } from '@/lib/runs/ports';
import type { Tickets } from '@/lib/tools/tickets';
import type { Runtime } from './runtime';

export async function wireDesk(_platform: Platform, _needs: Pick<Runtime, 'models'> & { runs: LogAccess }) {
  return {
    detectHandOver: () => null,
    handOverNotice: () => 'A person will reply here.',
    projections: [],
  } as Desk as Desk & { tickets: Tickets };
}
