'use client';

import { RunList } from '@/components/runs/run-list';
import { PageHeader } from '@/components/ui/page';

export default function RunsPage() {
  return (
    <>
      <PageHeader title="Runs" description="Each message that the agent worked on, and every step that it took." />
      <RunList />
    </>
  );
}
