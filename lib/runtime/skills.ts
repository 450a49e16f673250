import { join } from 'node:path';
import { packageRoot } from '@/lib/platform/paths';
import type { Platform } from '@/lib/platform/platform';
import { seedSkills } from '@/lib/skills/seed';
import { createSkillStore } from '@/lib/skills/store';
import type { Runtime } from './runtime';

export async function wireSkills(platform: Platform, { knowledge }: Pick<Runtime, 'knowledge'>) {
  await seedSkills(platform.db, join(packageRoot, 'skills'));
  return createSkillStore(platform, () => knowledge.sampleActive());
}
