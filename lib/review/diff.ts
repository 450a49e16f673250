import { parsePatch, type StructuredPatch } from 'diff';
import type { Omission } from '@/lib/protocol/review';

export interface DiffLine {
  kind: 'added' | 'removed' | 'context';
  /** The line's number in the new file. A removed line has the number of the line that follows it. */
  number: number;
  text: string;
}

export interface ChangedFile {
  path: string;
  binary: boolean;
  lines: DiffLine[];
}

export interface Diff {
  files: ChangedFile[];
  unread: Omission[];
}

const FILE_START = /(?<=\n)(?=diff --(?:git|cc|combined) )/;
const KINDS = { '+': 'added', '-': 'removed', ' ': 'context' } as const;

/** Reads a unified diff. A damaged file is listed in `unread` and does not stop the others from being read. */
export function readDiff(text: string): Diff {
  const diff: Diff = { files: [], unread: [] };
  if (text.trim() === '') return diff;

  for (const section of text.replaceAll('\r\n', '\n').split(FILE_START)) {
    try {
      diff.files.push(...readSection(section));
    } catch (error) {
      const detail = error instanceof Error ? error.message.slice(0, 200) : String(error);
      diff.unread.push({ file: pathInHeader(section), reason: `The diff is damaged or cut short: ${detail}` });
    }
  }
  if (diff.files.length === 0 && diff.unread.length === 0) {
    diff.unread.push({ file: null, reason: 'This is not a unified diff. Use the output of "git diff".' });
  }
  return diff;
}

function readSection(section: string): ChangedFile[] {
  if (/^diff --(?:cc|combined) /.test(section)) {
    throw new Error('it is the combined diff of a merge; compare with one parent instead.');
  }
  return parsePatch(section).flatMap((patch) => {
    const path = pathOf(patch);
    if (path === null) {
      if (patch.hunks.length > 0 || patch.isGit) throw new Error('a change names no file.');
      // Text around a diff, such as a commit message.
      return [];
    }
    const lines = patch.hunks.flatMap(linesOf);
    const binary =
      patch.isBinary || section.includes('\nGIT binary patch\n') || lines.some((line) => line.text.includes('\0'));
    if (lines.length === 0 && !binary && !needsNoHunk(patch)) throw new Error('the changed lines are missing.');
    return [{ path, binary, lines }];
  });
}

/** Renames, copies, mode changes and empty files have no lines, and git then writes no `---` header either. */
function needsNoHunk(patch: StructuredPatch): boolean {
  const described = patch.isRename || patch.isCopy || patch.isCreate || patch.isDelete || patch.newMode;
  return Boolean(described) && patch.newHeader === undefined;
}

function linesOf(hunk: StructuredPatch['hunks'][number]): DiffLine[] {
  if (!Number.isSafeInteger(hunk.newStart) || hunk.lines.length === 0) throw new Error('a hunk has no usable lines.');
  const lines: DiffLine[] = [];
  let number = hunk.newStart;
  for (const line of hunk.lines) {
    const sign = line[0] ?? ' ';
    if (sign !== '+' && sign !== '-' && sign !== ' ') continue;
    lines.push({ kind: KINDS[sign], number, text: line.slice(1).replace(/\r$/, '') });
    if (sign !== '-') number++;
  }
  return lines;
}

function pathOf({ oldFileName, newFileName }: StructuredPatch): string | null {
  const name = newFileName === '/dev/null' ? oldFileName : newFileName;
  if (!name) return null;
  // Equal names on both sides mean --no-prefix, where "a/" or "b/" is a real folder.
  const prefixed = oldFileName !== newFileName;
  return (prefixed ? name.replace(/^[abciow]\//, '') : name).replace(/^\.\//, '');
}

function pathInHeader(section: string): string | null {
  const header = section.split('\n', 1)[0] ?? '';
  const combined = /^diff --(?:cc|combined) (.+)/.exec(header);
  if (combined) return combined[1] ?? null;
  const [patch] = header.startsWith('diff --git ') ? parsePatch(header) : [];
  return patch ? pathOf(patch) : null;
}
