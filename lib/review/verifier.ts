import { z } from 'zod';
import { type DiscardedFinding, type Finding, Severity } from '@/lib/protocol/review';
import type { ChangedFile } from './diff';

const Proposal = z.object({
  severity: z.string().toUpperCase().pipe(Severity),
  file: z.string(),
  line: z.coerce.number().int(),
  quote: z.string(),
  message: z.string().trim().min(1),
});

/** What is left of a proposal that does not have the shape of a finding. */
const Remains = z
  .object({
    file: z.string().nullable().catch(null),
    line: z.number().int().nullable().catch(null),
    message: z.string().catch(''),
  })
  .catch({ file: null, line: null, message: '' });

const squeeze = (text: string) => text.replace(/\s+/g, ' ').trim();

/** Keeps a model's proposal only if its file, its line and the text that it quotes are all in the diff. */
export function verify(proposals: unknown[], files: ChangedFile[]) {
  const findings: Finding[] = [];
  const discarded: DiscardedFinding[] = [];
  const seen = new Set<string>();

  for (const proposal of proposals) {
    const parsed = Proposal.safeParse(proposal);
    if (!parsed.success) {
      const fields = parsed.error.issues.map((issue) => issue.path.join('.') || 'finding');
      discarded.push({ ...Remains.parse(proposal), reason: `It has no valid ${fields.join(', ')}.` });
      continue;
    }
    const { file, line, message } = parsed.data;
    const identity = JSON.stringify([file, line, message]);
    const reason = seen.has(identity) ? 'It repeats another finding.' : objection(parsed.data, files);
    if (reason) {
      discarded.push({ file, line, message, reason });
    } else {
      seen.add(identity);
      findings.push({ ...parsed.data, rule: 'model' });
    }
  }
  return { findings, discarded };
}

function objection({ file, line, quote }: z.infer<typeof Proposal>, files: ChangedFile[]): string | null {
  // A series of patches can change one file several times.
  const changes = files.filter((changed) => changed.path === file);
  if (changes.length === 0) return 'The file is not in the diff.';
  const lines = changes.flatMap((changed) => changed.lines);
  if (!lines.some((shown) => shown.number === line)) return 'The line is not in the diff.';

  const quoted = quote.split('\n').map(squeeze);
  if (quoted.every((text) => text === '')) return 'It quotes nothing.';
  const isAt = (text: string, number: number) =>
    lines.some((shown) => shown.number === number && squeeze(shown.text).includes(text));
  const matches = quoted.every((text, offset) => text === '' || isAt(text, line + offset));
  return matches ? null : 'The quoted text is not on that line.';
}
