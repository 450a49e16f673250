'use client';

import { WandSparkles } from 'lucide-react';
import { useAction, useApi } from '@/components/api/hooks';
import { versionHref } from '@/components/skills/labels';
import { Button, ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';
import { getOptimization, optimizeSkill } from '@/lib/protocol/api/evals';

const NEWS_MS = 10 * 60_000;

const useOptimization = (name: string) =>
  useApi(getOptimization, { params: { name } }, { live: ['evaluations'] }).data?.optimization;

export function OptimizeButton({ name }: { name: string }) {
  const start = useAction(optimizeSkill);
  const isRunning = useOptimization(name)?.status === 'running';
  return (
    <Button icon={WandSparkles} loading={start.pending || isRunning} onClick={() => start.run({ params: { name } })}>
      Optimize
    </Button>
  );
}

/** What the optimizer is doing or has just done, unless its draft is among those that have been `seen`. */
export function OptimizerNotice({ name, seen }: { name: string; seen: string[] }) {
  const latest = useOptimization(name);
  if (latest?.status === 'running') {
    return <Notice tone="accent">The optimizer is reading what went wrong. All it can do is propose a draft.</Notice>;
  }
  if (!latest || seen.includes(latest.version ?? '') || Date.now() - Date.parse(latest.created_at) > NEWS_MS)
    return null;
  if (!latest.version) return <Notice title="The optimizer proposed nothing">{latest.reasons.join(' ')}</Notice>;
  const action = (
    <ButtonLink size="sm" href={versionHref(name, latest.version)}>
      Review it
    </ButtonLink>
  );
  return <Notice tone="success" title={`The optimizer proposed version ${latest.version}`} action={action} />;
}
