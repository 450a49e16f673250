import { stripVTControlCharacters } from 'node:util';
import { blocks, type Finding, type Omission, type ReviewReport } from '@/lib/protocol/review';
import { type Diff, readDiff } from './diff';
import { collectProposals, type ModelReviewer } from './model-reviewer';
import { redactSecrets, withoutMarks } from './redaction';
import { applyRules } from './rules';
import { verify } from './verifier';

const QUOTE_LENGTH = 200;
const MESSAGE_LENGTH = 1000;

/** A diff as it may be stored or shown: without a terminal's colours, which could split a secret, and without secrets. */
export function screenDiff(text: string): string {
  return redactSecrets(text.startsWith('\u001b[') ? stripVTControlCharacters(text) : text);
}

/** Rules first, then the model's proposals if there is a model, then the verifier. */
export function reviewDiff(text: string, reviewer?: ModelReviewer): Promise<ReviewReport> {
  return review(readDiff(screenDiff(text)), reviewer);
}

/** The report of a review that could not start. */
export function failedReview(reason: string): Promise<ReviewReport> {
  return review({ files: [], unread: [{ file: null, reason }] });
}

async function review(diff: Diff, reviewer?: ModelReviewer): Promise<ReviewReport> {
  const asked = reviewer ? await collectProposals(diff.files, reviewer) : { proposals: [], skipped: [], unread: [] };
  const verified = verify(asked.proposals, diff.files);
  const findings = [...diff.files.flatMap(applyRules), ...verified.findings].sort(worstFirst);
  const unread = [...diff.unread, ...asked.unread];
  const binaries = diff.files.filter((file) => file.binary).map(({ path }) => ({ file: path, reason: 'Binary.' }));

  return {
    verdict: findings.some(blocks) ? 'blocked' : unread.length > 0 ? 'incomplete' : 'passed',
    summary: summarise(diff, findings, unread),
    files: diff.files.length,
    added_lines: diff.files.reduce((sum, file) => sum + file.lines.filter((line) => line.kind === 'added').length, 0),
    model: reviewer?.model.id ?? null,
    findings: findings.map((finding) => ({
      ...finding,
      file: withoutMarks(finding.file),
      message: finding.rule === 'model' ? foreignText(finding.message) : finding.message,
      quote: withoutMarks(finding.quote).slice(0, QUOTE_LENGTH).toWellFormed(),
    })),
    discarded: verified.discarded.map((entry) => ({
      ...entry,
      file: entry.file && foreignText(entry.file),
      message: foreignText(entry.message),
    })),
    skipped: [...binaries, ...asked.skipped],
    unread: unread.map(({ file, reason }) => ({ file: file && withoutMarks(file), reason: foreignText(reason) })),
  };
}

/** Words of a model, a provider or git, made fit for a report. */
function foreignText(text: string): string {
  return withoutMarks(redactSecrets(text)).slice(0, MESSAGE_LENGTH).toWellFormed();
}

function worstFirst(a: Finding, b: Finding): number {
  return a.severity.localeCompare(b.severity) || a.file.localeCompare(b.file, 'en') || a.line - b.line;
}

function summarise(diff: Diff, findings: Finding[], unread: Omission[]): string {
  const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;
  const blocking = findings.filter(blocks).length;
  const gap = unread.length > 0 ? ' The diff could not be reviewed in full.' : '';
  if (blocking > 0)
    return `Blocked by ${count(blocking, 'finding')} in ${count(diff.files.length, 'changed file')}.${gap}`;
  if (unread.length > 0) return `Not passed.${gap}`;
  if (diff.files.length === 0) return 'Passed: the diff is empty.';
  const advice = findings.length > 0 ? `${count(findings.length, 'non-blocking finding')}` : 'no findings';
  return `Passed with ${advice} in ${count(diff.files.length, 'changed file')}.`;
}
