'use client';

import { Sparkles } from 'lucide-react';
import { usePagedApi } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { formatName } from '@/components/ui/format';
import { Empty, Paged } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { listSkills, type SkillSummary } from '@/lib/protocol/api/skills';

const columns: Column<SkillSummary>[] = [
  { header: 'Skill', cell: (skill) => skill.name, className: 'whitespace-nowrap' },
  { header: 'Description', cell: (skill) => skill.description, grow: true, wide: true, className: 'text-muted' },
  { header: 'Kind', cell: (skill) => formatName(skill.runtime), wide: true },
  {
    header: 'Open to',
    cell: (skill) => (skill.open_to_visitors ? 'Visitors' : 'Staff and keys'),
    wide: true,
    className: 'whitespace-nowrap',
  },
  {
    header: 'Serving',
    cell: ({ published_version, canary }) => (
      <span className="flex gap-1.5">
        {published_version ? <Badge tone="success">{published_version}</Badge> : <Badge>Not published</Badge>}
        {canary && <Badge tone="accent">Canary {canary.version}</Badge>}
      </span>
    ),
  },
];

export function SkillList() {
  const list = usePagedApi(listSkills, {}, { live: ['skills'] });
  const empty = (
    <Empty icon={Sparkles} title="No skills yet">
      Upload a ZIP that holds a SKILL.md.
    </Empty>
  );
  return (
    <Paged list={list} empty={empty}>
      {(skills) => (
        <Table
          label="Skills"
          rows={skills}
          columns={columns}
          rowKey={(skill) => skill.name}
          href={(skill) => `/console/skills/${skill.name}`}
        />
      )}
    </Paged>
  );
}
