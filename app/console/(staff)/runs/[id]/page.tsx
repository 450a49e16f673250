'use client';

import { useParams } from 'next/navigation';
import { useApi } from '@/components/api/hooks';
import { runsLink } from '@/components/runs/labels';
import { RunView } from '@/components/runs/run-view';
import { RecordPage } from '@/components/ui/page';
import { getRun } from '@/lib/protocol/api/runs';

export default function RunPage() {
  const { id } = useParams<{ id: string }>();
  const run = useApi(getRun, { params: { id } }, { live: ['runs'] });
  return (
    <RecordPage title="Run" back={runsLink} query={run}>
      {(data) => <RunView key={id} run={data} />}
    </RecordPage>
  );
}
