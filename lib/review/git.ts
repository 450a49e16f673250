import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export const MAX_DIFF_BYTES = 256 * 1024 * 1024;

const run = promisify(execFile);
const git = async (...args: string[]) => (await run('git', args, { maxBuffer: MAX_DIFF_BYTES })).stdout;
const resolve = (revision: string) =>
  git('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`).then(
    (commit) => commit.trim(),
    () => null,
  );

/** What HEAD changes since it left `base`, in the repository of the current folder. */
export async function diffSince(base: string): Promise<string> {
  const shallow = await git('rev-parse', '--is-shallow-repository').then(
    (answer) => answer.trim() === 'true',
    () => {
      throw new Error('Comparing commits needs git and a repository. Run this inside one, or pass --diff FILE.');
    },
  );
  let commit = await resolve(base);
  if (!commit && shallow) {
    await git('fetch', '--quiet', '--no-tags', '--depth=1', '--end-of-options', 'origin', base);
    commit = await resolve('FETCH_HEAD');
  }
  if (!commit) throw new Error(`The base commit ${base} is not in this repository.`);

  // A shallow clone may not know how the two are related. GitLab's base commit is the merge base already.
  const start = await git('merge-base', commit, 'HEAD').catch(() => commit);
  // The change under review can edit .gitattributes, so attributes may neither hide nor rewrite a file.
  const asStored = ['--text', '--no-textconv', '--no-ext-diff', '--no-color', '--no-relative', '--submodule=short'];
  return git('diff', ...asStored, '--find-renames', '--src-prefix=a/', '--dst-prefix=b/', start.trim(), 'HEAD', '--');
}
