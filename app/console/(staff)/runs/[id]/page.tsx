'use client';

import { useParams } from 'next/navigation';
import { useApi } from '@/components/api/hooks';
import { RunView } from '@/components/runs/run-view';
import { Loaded } from '@/components/ui/states';
import { getRun } from '@/lib/protocol/api/runs';

export default function RunPage() {
  const { id } = useParams<{ id: string }>();
  const run = useApi(getRun, { params: { id } }, { live: ['runs'] });
  return <Loaded query={run}>{(data) => <RunView key={id} run={data} />}</Loaded>;
}
