'use client';

import { useParams } from 'next/navigation';
import { useApi } from '@/components/api/hooks';
import { skillsLink } from '@/components/skills/labels';
import { SkillView } from '@/components/skills/skill-view';
import { RecordPage } from '@/components/ui/page';
import { getSkill } from '@/lib/protocol/api/skills';

export default function SkillPage() {
  const params = useParams<{ name: string }>();
  const query = useApi(getSkill, { params }, { live: ['skills'] });
  return (
    <RecordPage title="Skill" back={skillsLink} query={query}>
      {(skill) => <SkillView skill={skill} />}
    </RecordPage>
  );
}
