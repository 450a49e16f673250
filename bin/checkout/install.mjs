import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { root, run, TO_STDERR } from './child.mjs';

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null);

/** Whether the packages that the lockfile names are in place. */
export function isInstalled() {
  const wanted = readJson(join(root, 'package-lock.json')).packages;
  // npm writes this record last, so an interrupted install has none.
  const present = readJson(join(root, 'node_modules/.package-lock.json'))?.packages;
  if (!present) return isProvidedByWorkspace(wanted);
  return Object.entries(wanted).every(
    ([path, entry]) => path === '' || entry.optional || entry.devOptional || present[path]?.version === entry.version,
  );
}

/** In a workspace the packages are in a folder above, and installing them is the workspace's job. */
function isProvidedByWorkspace(wanted) {
  const folders = createRequire(join(root, '..', 'package.json')).resolve.paths('next');
  return folders.some((folder) =>
    ['next', 'esbuild', '@electric-sql/pglite'].every(
      (name) => readJson(join(folder, name, 'package.json'))?.version === wanted[`node_modules/${name}`].version,
    ),
  );
}

export async function install() {
  console.error('Installing packages. This happens once, and takes a minute or two.');
  // We may be running inside "npm install --global" or "npm pack --dry-run", whose settings would be inherited.
  const local = ['--global=false', '--location=project', '--dry-run=false', '--prefix=.'];
  const args = ['ci', '--ignore-scripts', '--include=dev', '--include=optional', '--no-audit', '--no-fund', ...local];
  const code = await run('npm', [...args, '--loglevel=error'], {
    stdio: TO_STDERR,
    shell: process.platform === 'win32',
  });
  if (code !== 0) throw new Error('"npm ci" failed. Check the connection to the npm registry and try again.');
}
