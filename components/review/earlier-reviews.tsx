'use client';

import { GitPullRequest } from 'lucide-react';
import { usePagedApi } from '@/components/api/hooks';
import { Section } from '@/components/ui/card';
import { formatName } from '@/components/ui/format';
import { RelativeTime } from '@/components/ui/relative-time';
import { Empty, Paged } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { listRuns } from '@/lib/protocol/api/runs';
import { REVIEW_SKILL } from '@/lib/protocol/review';

export function EarlierReviews() {
  const list = usePagedApi(listRuns, { query: { skill: REVIEW_SKILL, limit: 20 } }, { live: ['runs'] });
  const empty = (
    <Empty icon={GitPullRequest} title="No reviews yet">
      Paste a diff above to make the first one.
    </Empty>
  );
  return (
    <Section title="Earlier reviews">
      <Paged list={list} empty={empty}>
        {(runs) => (
          <Table
            label="Earlier reviews"
            rows={runs}
            rowKey={(run) => run.id}
            href={(run) => `/console/review?run=${run.id}`}
            columns={[
              { header: 'Result', grow: true, cell: (run) => run.outcome?.text || formatName(run.status) },
              { header: 'Skill version', wide: true, cell: (run) => run.skill_version },
              { header: 'Started', align: 'right', cell: (run) => <RelativeTime time={run.created_at} /> },
            ]}
          />
        )}
      </Paged>
    </Section>
  );
}
