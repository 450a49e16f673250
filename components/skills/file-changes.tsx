import { structuredPatch } from 'diff';
import { useMemo } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { CodeBlock } from '@/components/ui/code';
import { Disclosure } from '@/components/ui/disclosure';
import { formatCount } from '@/components/ui/format';
import type { ShownFile } from '@/lib/protocol/api/skills';

const DIFF_TIMEOUT_MS = 300;
const SHOWN_AT_ONCE = 5;

const backgrounds: Record<string, string> = { '+': 'bg-success-soft', '-': 'bg-danger-soft' };

/** A file without what would only be noise in a diff: the version stamp, and how the settings are laid out. */
function comparable(file: ShownFile): ShownFile {
  const { path, text } = file;
  if (text && path === 'SKILL.md') return { ...file, text: text.replace(/^ {2}version: .*\n/m, '') };
  // A stored manifest has been validated, so it parses.
  if (text?.trim() && path === 'skill.web.json')
    return { ...file, text: `${JSON.stringify(JSON.parse(text), null, 2)}\n` };
  return file;
}

const contentOf = (file?: ShownFile) => file?.text ?? file?.sha256;

function Lines({ before, after }: { before: string; after: string }) {
  const hunks = useMemo(
    () => structuredPatch('', '', before, after, '', '', { context: 2, timeout: DIFF_TIMEOUT_MS })?.hunks,
    [before, after],
  );
  if (!hunks) return <p className="px-4 py-2 text-muted">Too much has changed to show line by line.</p>;
  return hunks.map((hunk) => (
    <div key={hunk.newStart} className="border-t border-dashed py-1 font-mono text-xs/5 first-of-type:border-solid">
      {hunk.lines
        .map((line, index) => ({ key: index, sign: line.charAt(0), text: line.slice(1) }))
        .filter(({ sign }) => sign !== '\\')
        .map(({ key, sign, text }) => (
          <div key={key} className={cn('flex gap-2 px-4', backgrounds[sign] ?? 'text-muted')}>
            <span className="w-2 shrink-0 select-none">{sign}</span>
            <span className="min-h-5 min-w-0 whitespace-pre-wrap">{text}</span>
          </div>
        ))}
    </div>
  ));
}

function FileChange({ path, before, after }: { path: string; before?: ShownFile; after?: ShownFile }) {
  const isText = before?.text !== null && after?.text !== null;
  return (
    <Card className="overflow-hidden p-0">
      <h3 className="flex items-center gap-2 px-4 py-2 font-medium font-mono text-xs">
        {path}
        {!before && <Badge tone="success">Added</Badge>}
        {!after && <Badge tone="danger">Removed</Badge>}
        {!isText && <Badge>Not text</Badge>}
      </h3>
      {isText && after && <Lines before={before?.text ?? ''} after={after.text ?? ''} />}
    </Card>
  );
}

/** The difference between two versions' files or, with nothing before, the files themselves. */
export function FileChanges({ before, after }: { before: ShownFile[] | null; after: ShownFile[] }) {
  if (!before) {
    return (
      <Card className="grid gap-1">
        {after.map(({ path, text, size }) => (
          <Disclosure key={path} summary={<span className="font-mono">{path}</span>}>
            {text === null ? <p className="text-muted">{formatCount(size, 'byte')}</p> : <CodeBlock>{text}</CodeBlock>}
          </Disclosure>
        ))}
      </Card>
    );
  }
  const byPath = (files: ShownFile[]) => new Map(files.map((file) => [file.path, comparable(file)]));
  const [old, current] = [byPath(before), byPath(after)];
  const changes = [...new Set([...current.keys(), ...old.keys()])]
    .filter((path) => contentOf(old.get(path)) !== contentOf(current.get(path)))
    .map((path) => <FileChange key={path} path={path} before={old.get(path)} after={current.get(path)} />);
  if (changes.length === 0) return <p className="text-muted">Only the version number differs.</p>;
  const rest = changes.slice(SHOWN_AT_ONCE);
  return (
    <>
      {changes.slice(0, SHOWN_AT_ONCE)}
      {rest.length > 0 && <Disclosure summary={formatCount(rest.length, 'more file')}>{rest}</Disclosure>}
    </>
  );
}
