import { readFile, stat, writeFile } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';

/** A folder as the ZIP that a server would serve for it. `leaveOut` is a path inside it that is no part of it. */
export async function packFolder(folder: string, leaveOut: (name: string) => string = () => '') {
  const [{ readFolder }, { nameOf, readPackage, stamp }, { packArchive }] = await Promise.all([
    import('@/lib/skills/folder'),
    import('@/lib/skills/package'),
    import('@/lib/skills/archive'),
  ]);
  const skill = readPackage(await readFolder(folder));
  const name = nameOf(skill);
  const own = relative(folder, resolve(leaveOut(name))).replaceAll(sep, '/');
  const files = stamp(skill, name).filter((file) => file.path !== own);
  return { name, archive: packArchive(files, name) };
}

async function pack(folder: string, options: { out?: string }) {
  const { sha256 } = await import('@/lib/platform/digest');
  const outOf = (name: string) => options.out ?? `${name}.zip`;
  const { name, archive } = await packFolder(folder, outOf);
  await writeFile(outOf(name), archive);
  console.log(`${sha256(archive)}  ${outOf(name)}`);
}

async function install(zip: string, options: { sha256: string; to: string; update?: boolean }) {
  const [{ installArchive }, { checkSize }] = await Promise.all([
    import('@/lib/skills/install'),
    import('@/lib/skills/files'),
  ]);
  checkSize(0, (await stat(zip)).size);
  console.log(`Installed ${await installArchive(await readFile(zip), options)}`);
}

export function registerSkill(program: Command) {
  const skill = program.command('skill').description('Pack and install Agent Skills');
  skill
    .command('pack')
    .description('Pack a folder into a reproducible ZIP, and print its SHA-256')
    .argument('[folder]', 'the folder that holds SKILL.md', '.')
    .option('-o, --out <file>', 'where to write the ZIP (default: NAME.zip)')
    .action(pack);
  skill
    .command('install')
    .description('Verify a ZIP and unpack it into DIR/NAME/')
    .argument('<zip>')
    .requiredOption('--sha256 <hex>', "the ZIP's checksum")
    .requiredOption('--to <dir>', 'the folder that holds your skills')
    .option('--update', 'replace an installed copy')
    .action(install);
}
