'use client';

import Link from 'next/link';
import { useAction } from '@/components/api/hooks';
import { Card } from '@/components/ui/card';
import { Switch } from '@/components/ui/toggles';
import { setSkillAccess } from '@/lib/protocol/api/skills';
import type { Skill } from './labels';

export function Access({ skill }: { skill: Skill }) {
  const save = useAction(setSkillAccess, { success: 'Saved' });
  const params = { name: skill.name };
  return (
    <Card className="grid max-w-2xl gap-4">
      <Switch
        label="Visitors may run it"
        hint="Otherwise only staff, API keys and other skills can."
        checked={skill.open_to_visitors}
        disabled={save.pending}
        onCheckedChange={(open_to_visitors) => save.run({ params, body: { open_to_visitors } })}
      />
      <Switch
        label="Anyone may download it"
        hint="Its instructions and files become public, and other agents can discover it. Your own cases stay private. Until you choose, only versions that ship with Vouch are public."
        checked={skill.open_download}
        disabled={save.pending}
        onCheckedChange={(open_download) => save.run({ params, body: { open_download } })}
      />
      {skill.published_version && (
        <Link href={`/catalogue/${skill.name}`} className="link w-fit">
          See it in the catalogue
        </Link>
      )}
    </Card>
  );
}
