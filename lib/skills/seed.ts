import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { and, eq } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { skills, skillVersions } from '@/db/schema/skills';
import { digestOfFiles } from './files';
import { readFolder } from './folder';
import { changeRelease, readRelease } from './releases';

const OPEN_TO_VISITORS = 'customer-support';

async function seedSkill(db: Db, name: string, folder: string) {
  const files = await readFolder(folder);
  const isThisFolder = and(eq(skillVersions.skill, name), eq(skillVersions.sourceDigest, digestOfFiles(files)));
  if (await db.$count(skillVersions, isThisFolder)) return;

  const [{ addDraft }, { readPackage }] = await Promise.all([import('./drafts'), import('./package')]);
  const skill = readPackage(files);
  await db.transaction(async (tx) => {
    await tx
      .insert(skills)
      .values({ name, openToVisitors: name === OPEN_TO_VISITORS })
      .onConflictDoNothing();
    const isNew = (await readRelease(tx, name)).versions.length === 0;
    // Another instance may have been first to the lock.
    if (await tx.$count(skillVersions, isThisFolder)) return;
    const note = isNew ? undefined : 'Came with an upgrade of Vouch.';
    const version = await addDraft(tx, { name, skill, origin: 'shipped', actor: 'system', note });
    if (isNew) await changeRelease(tx, { name, actor: 'system', action: { type: 'seed', version, by: 'Vouch' } });
  });
}

/** Publishes each shipped skill the first time it is seen. What an upgrade changes arrives as a draft. */
export async function seedSkills(db: Db, root: string): Promise<void> {
  for (const entry of await readdir(root, { withFileTypes: true })) {
    if (entry.isDirectory()) await seedSkill(db, entry.name, join(root, entry.name));
  }
}
