import { Badge, type Tone } from '@/components/ui/badge';
import { formatName } from '@/components/ui/format';
import type { Run } from '@/lib/protocol/api/runs';

export const runsLink = { href: '/console/runs', label: 'Runs' };

const toneOf: Record<string, Tone> = {
  answered: 'success',
  succeeded: 'success',
  refused: 'neutral',
  cancelled: 'neutral',
  handed_off: 'warning',
  waiting: 'warning',
  failed: 'danger',
};

const labels: Record<string, string> = { handed_off: 'Handed over', waiting: 'Waiting for approval' };

export const stateLabel = (state: string) => labels[state] ?? formatName(state);

export const channelLabel = (name: string) =>
  name === 'api' || name === 'mcp' ? name.toUpperCase() : formatName(name);

/** How a run ended or, until then, its phase. */
export function RunBadge({ run }: { run: Pick<Run, 'status' | 'outcome'> }) {
  const state = run.status === 'succeeded' ? (run.outcome?.kind ?? run.status) : run.status;
  return <Badge tone={toneOf[state] ?? 'accent'}>{stateLabel(state)}</Badge>;
}

export function runTitle(run: Run): string {
  if (run.message === null) return 'Erased message';
  return run.message || `Run of ${run.skill}`;
}

export function runDuration(run: Run): number | null {
  return run.finished_at ? Date.parse(run.finished_at) - Date.parse(run.created_at) : null;
}
