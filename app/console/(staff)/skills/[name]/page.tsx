'use client';

import { useParams } from 'next/navigation';
import { useApi } from '@/components/api/hooks';
import { SkillView } from '@/components/skills/skill-view';
import { Loaded } from '@/components/ui/states';
import { getSkill } from '@/lib/protocol/api/skills';

export default function SkillPage() {
  const params = useParams<{ name: string }>();
  const query = useApi(getSkill, { params }, { live: ['skills'] });
  return <Loaded query={query}>{(skill) => <SkillView skill={skill} />}</Loaded>;
}
