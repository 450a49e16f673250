'use client';

import { useApi } from '@/components/api/hooks';
import { Field, Select } from '@/components/ui/form';
import { listSkills } from '@/lib/protocol/api/skills';
import { DEFAULT_SKILL } from '@/lib/protocol/api/widget';

export function SkillField({ value, onChange }: { value: string; onChange: (skill: string) => void }) {
  const skills = useApi(listSkills, { query: { limit: 200 } }, { live: ['skills'] }).data?.items;
  const open = skills?.filter((skill) => skill.open_to_visitors && skill.published_version).map(({ name }) => name);
  const closed = open && !open.includes(value) && value !== DEFAULT_SKILL;
  return (
    <Field
      label="Skill"
      hint="To add a skill to this list, open it to visitors on its Access tab."
      error={closed && `Visitors cannot run this skill, so ${DEFAULT_SKILL} answers instead.`}
    >
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        {[...new Set([DEFAULT_SKILL, value, ...(open ?? [])])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </Field>
  );
}
