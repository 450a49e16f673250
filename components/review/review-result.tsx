'use client';

import { Download } from 'lucide-react';
import useSWR from 'swr';
import { call, urlOf } from '@/components/api/client';
import { useApi } from '@/components/api/hooks';
import { ButtonLink } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Loaded, Loading, Notice } from '@/components/ui/states';
import { getArtifact, getRun, listArtifacts } from '@/lib/protocol/api/runs';
import type { ReviewReport } from '@/lib/protocol/review';
import { Report } from './report';

const DOWNLOADS: Record<string, string> = {
  'report.json': 'JSON',
  'report.md': 'Markdown',
  'gl-code-quality-report.json': 'GitLab Code Quality',
};

export function ReviewResult({ runId }: { runId: string }) {
  const run = useApi(getRun, { params: { id: runId } }, { live: ['runs'] });
  return (
    <Loaded query={run}>
      {({ status, finished_at, outcome }) => {
        if (!finished_at) return <Loading />;
        if (status === 'succeeded') return <StoredReport runId={runId} />;
        return (
          <Notice tone="danger" title="The diff was not reviewed">
            {outcome?.text || 'Open the run to see why.'}
          </Notice>
        );
      }}
    </Loaded>
  );
}

async function loadReport([, id]: [string, string]) {
  const { items } = await call(listArtifacts, { params: { id } });
  const stored = items.find((artifact) => artifact.name === 'report.json');
  if (!stored) throw new Error('This run holds no review report.');
  const response = await call(getArtifact, { params: { id, artifact_id: stored.id } });
  return { report: (await response.json()) as ReviewReport, files: items.filter(({ name }) => name in DOWNLOADS) };
}

function StoredReport({ runId }: { runId: string }) {
  const { data, error, mutate } = useSWR(['review report', runId], loadReport, { shouldRetryOnError: false });
  return (
    <Loaded query={{ data, error, refresh: mutate }}>
      {({ report, files }) => (
        <>
          <Report report={report} />
          <Section title="Download">
            <div className="flex flex-wrap gap-2">
              {files.map(({ id, name }) => (
                <ButtonLink
                  key={id}
                  icon={Download}
                  href={urlOf(getArtifact, { params: { id: runId, artifact_id: id } })}
                >
                  {DOWNLOADS[name]}
                </ButtonLink>
              ))}
            </div>
          </Section>
        </>
      )}
    </Loaded>
  );
}
