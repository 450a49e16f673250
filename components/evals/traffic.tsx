'use client';

import { useApi } from '@/components/api/hooks';
import { Section } from '@/components/ui/card';
import { Empty, Loaded } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { getTraffic, type VersionTraffic } from '@/lib/protocol/api/evals';
import type { SkillSummary } from '@/lib/protocol/api/skills';

const POLL_MS = 15_000;

const shareOf = (header: string, field: 'answered' | 'refused' | 'handed_off' | 'failed'): Column<VersionTraffic> => ({
  header,
  align: 'right',
  cell: (row) => `${Math.round((100 * row[field]) / row.conversations)}%`,
});

const columns: Column<VersionTraffic>[] = [
  { header: 'Version', cell: (row) => row.version, className: 'font-medium' },
  { header: 'Conversations', align: 'right', cell: (row) => row.conversations.toLocaleString('en') },
  shareOf('Answered', 'answered'),
  shareOf('Refused', 'refused'),
  shareOf('Handed over', 'handed_off'),
  shareOf('Failed', 'failed'),
];

export function Traffic({ skill: { name, canary } }: { skill: SkillSummary }) {
  const query = useApi(getTraffic, { params: { name } }, { live: ['skills'], poll: POLL_MS });
  const description = canary
    ? `Since ${canary.version} became the canary. It is quarantined automatically if it does clearly worse.`
    : 'The last 7 days.';
  return (
    <Section title="Traffic" description={description}>
      <Loaded query={query}>
        {({ versions }) =>
          versions.length > 0 ? (
            <Table label="Traffic" rows={versions} columns={columns} rowKey={(row) => row.version} />
          ) : (
            <Empty title="No conversations in this time">Each version’s results appear here as customers write.</Empty>
          )
        }
      </Loaded>
    </Section>
  );
}
