import { sha256 } from '@/lib/platform/digest';
import type { Omission, ReviewReport } from '@/lib/protocol/review';

/** Keeps the Markdown readable, and within the 1,000,000 characters of a GitLab note. */
const ROWS_PER_SECTION = 100;
const CODE_QUALITY_SEVERITY = { P0: 'blocker', P1: 'critical', P2: 'major', P3: 'minor' } as const;

/** The files that every review leaves behind. */
export function reportFiles(report: ReviewReport) {
  const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
  return [
    { name: 'report.json', mediaType: 'application/json', content: json(report) },
    { name: 'report.md', mediaType: 'text/markdown', content: markdownReport(report) },
    { name: 'gl-code-quality-report.json', mediaType: 'application/json', content: json(codeQualityReport(report)) },
  ];
}

/**
 * Paths, quotes and a model's words all come from the merge request's author, one way or another. They appear only
 * inside code spans on lines that we begin, so they cannot mention people, load images or run a quick action.
 */
export function markdownReport(report: ReviewReport): string {
  const findings = report.findings.map(({ severity, file, line, message, quote, rule }) => {
    const said = rule === 'model' ? code(message) : message;
    return `- **${severity}** ${code(`${file}:${line}`)} ${said}\n  > ${code(quote)}`;
  });
  const discarded = report.discarded.map(
    ({ file, line, message, reason }) => `- ${code(`${file ?? '?'}:${line ?? '?'}`)} ${code(message)} ${reason}`,
  );
  const omission = ({ file, reason }: Omission) => `- ${file === null ? '' : `${code(file)} `}${code(reason)}`;
  const reviewers = report.model ? `the rules and ${code(report.model)}` : 'the rules alone';
  return [
    '## Vouch review',
    `**${report.summary}** Reviewed by ${reviewers}.`,
    ...section('Findings', findings),
    ...section('Could not be read', report.unread.map(omission)),
    ...section('Discarded by the verifier', discarded),
    ...section('Skipped', report.skipped.map(omission)),
  ]
    .join('\n\n')
    .concat('\n');
}

function section(title: string, rows: string[]): string[] {
  if (rows.length === 0) return [];
  const more = rows.length - ROWS_PER_SECTION;
  const shown = more > 0 ? [...rows.slice(0, ROWS_PER_SECTION), `- and ${more} more, in report.json`] : rows;
  return [`### ${title}`, shown.join('\n')];
}

function code(text: string): string {
  const flat = text.replace(/[\s\p{Cc}\u202a-\u202e]+/gu, ' ').slice(0, 1000);
  return `\`${flat.replaceAll('`', "'").trim() || ' '}\``;
}

function codeQualityReport(report: ReviewReport) {
  const occurrences = new Map<string, number>();
  return report.findings.map(({ severity, file, line, message, quote, rule }) => {
    // No line number: GitLab compares fingerprints between pipelines, and a finding that only moved is not new.
    const identity = JSON.stringify([rule, file, quote]);
    const occurrence = (occurrences.get(identity) ?? 0) + 1;
    occurrences.set(identity, occurrence);
    return {
      description: message,
      check_name: rule,
      fingerprint: sha256(`${identity}${occurrence}`),
      severity: CODE_QUALITY_SEVERITY[severity],
      location: { path: file, lines: { begin: line } },
    };
  });
}
