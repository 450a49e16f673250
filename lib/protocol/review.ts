import { z } from 'zod';

/** P0 and P1 block a merge; P2 and P3 are only reported. */
export const Severity = z.enum(['P0', 'P1', 'P2', 'P3']);
export type Severity = z.infer<typeof Severity>;

export const Finding = z.object({
  severity: Severity,
  file: z.string(),
  line: z.number().int(),
  message: z.string(),
  quote: z.string(),
  /** The rule that found it, or `model`. */
  rule: z.string(),
});
export type Finding = z.infer<typeof Finding>;

export const DiscardedFinding = z.object({
  file: z.string().nullable(),
  line: z.number().int().nullable(),
  message: z.string(),
  reason: z.string(),
});
export type DiscardedFinding = z.infer<typeof DiscardedFinding>;

/** Something that was not reviewed. `file` is null when it concerns the whole diff. */
export const Omission = z.object({ file: z.string().nullable(), reason: z.string() });
export type Omission = z.infer<typeof Omission>;

export const ReviewReport = z.object({
  verdict: z.enum(['passed', 'blocked', 'incomplete']),
  summary: z.string(),
  files: z.number().int(),
  added_lines: z.number().int(),
  model: z.string().nullable(),
  findings: z.array(Finding),
  discarded: z.array(DiscardedFinding),
  /** Left out on purpose, such as binary files. */
  skipped: z.array(Omission),
  /** Should have been read and was not. Any entry keeps the review from passing. */
  unread: z.array(Omission),
});
export type ReviewReport = z.infer<typeof ReviewReport>;

export const blocks = (finding: Finding) => finding.severity === 'P0' || finding.severity === 'P1';

export const REVIEW_SKILL = 'code-review';
