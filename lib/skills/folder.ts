import { lstat, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FileError } from '@/lib/platform/file-error';
import { isSystemFile } from '@/lib/platform/zip';
import { checkSize, type SkillFile } from './files';

/** Version control, installed packages and local secrets are no part of a skill. */
const isLocal = (name: string) => /^(\.git|node_modules|__pycache__|\.env(\.local)?)$/.test(name) || isSystemFile(name);

/** A symbolic link is refused: following it could ship a file from outside the skill. */
export async function readFolder(root: string): Promise<SkillFile[]> {
  const files: SkillFile[] = [];
  let bytes = 0;
  const visit = async (prefix: string) => {
    for (const name of (await readdir(join(root, prefix))).sort()) {
      if (isLocal(name)) continue;
      const path = prefix + name;
      const stats = await lstat(join(root, path));
      if (stats.isSymbolicLink()) throw new FileError(`${path} is a symbolic link, which a skill may not hold.`);
      if (stats.isDirectory()) {
        await visit(`${path}/`);
        continue;
      }
      if (!stats.isFile()) throw new FileError(`${path} is not a regular file.`);
      bytes += stats.size;
      checkSize(files.length + 1, bytes);
      files.push({ path, content: await readFile(join(root, path)), executable: (stats.mode & 0o111) !== 0 });
    }
  };
  await visit('');
  return files;
}
