import { z } from 'zod';
import { endpoint, listOf, ok, pageQuery } from '../endpoint';

/** How many of the latest questions the workbench looks at. */
export const WORKBENCH_QUESTIONS = 1000;

const runIds = z.array(z.string().max(64)).min(1).max(WORKBENCH_QUESTIONS);

export const pastQuestion = z.object({
  run_id: z.string(),
  question: z.string(),
  asked_at: z.string(),
  /** The gate's deciding score, as the log has it. */
  score: z.number(),
  /** What its skill multiplies the threshold by. */
  multiplier: z.number(),
  /** The title of the best article. */
  closest: z.string().nullable(),
});
export type PastQuestion = z.infer<typeof pastQuestion>;

export const passesGate = ({ score, multiplier }: PastQuestion, threshold: number) => score >= threshold * multiplier;

export const listPastQuestions = endpoint({
  method: 'GET',
  path: '/api/knowledge/workbench/questions',
  summary: 'The latest questions with the scores that the gate gave them',
  scope: 'runs:read',
  response: listOf(pastQuestion),
});

export const questionGroup = z.object({
  /** The wording that is most like the others. */
  question: z.string(),
  /** Other wordings, a few at most. */
  examples: z.array(z.string()),
  /** Newest first. */
  run_ids: z.array(z.string()),
  last_asked_at: z.string(),
});
export type QuestionGroup = z.infer<typeof questionGroup>;

export const listRefusedQuestions = endpoint({
  method: 'GET',
  path: '/api/knowledge/workbench/refused',
  summary: 'The latest refused questions, grouped by similarity, the largest group first',
  scope: 'runs:read',
  query: pageQuery.extend({
    cursor: z
      .string()
      .regex(/^\d{1,6}$/)
      .optional(),
  }),
  response: listOf(questionGroup),
});

export const settleQuestions = endpoint({
  method: 'POST',
  path: '/api/knowledge/workbench/refused/settle',
  summary: 'Take refused questions off the list',
  scope: 'kb:write',
  body: z.object({ run_ids: runIds }),
  response: ok,
});

export const recalledArticle = z.object({
  document_id: z.string(),
  title: z.string(),
  updated_at: z.string(),
  /** Answers that cited a passage which has since changed, and that staff have not dealt with. */
  answers: z.number(),
});
export type RecalledArticle = z.infer<typeof recalledArticle>;

export const listRecalls = endpoint({
  method: 'GET',
  path: '/api/knowledge/workbench/recalls',
  summary: 'Articles that were corrected after customers had been answered from them',
  scope: 'desk:read',
  query: pageQuery.extend({ document_id: z.string().max(500).optional() }),
  response: listOf(recalledArticle),
});

export const recalledAnswer = z.object({
  run_id: z.string(),
  conversation_id: z.string(),
  question: z.string(),
  answer: z.string(),
  answered_at: z.string(),
  /** The changed passages, as they were cited. */
  excerpts: z.array(z.string()),
  revision: z.number(),
  /** When a correction was sent for an earlier change. */
  corrected_at: z.string().nullable(),
});
export type RecalledAnswer = z.infer<typeof recalledAnswer>;

export const listRecalledAnswers = endpoint({
  method: 'GET',
  path: '/api/knowledge/workbench/recalls/{id}',
  summary: 'The answers that cited a passage of this article which has since changed, newest first',
  scope: 'desk:read',
  query: pageQuery,
  response: listOf(recalledAnswer),
});

export const recallDecision = z.object({
  run_ids: runIds,
  /** Null when the change needs no correction. */
  text: z.string().trim().min(1).max(4000).nullable(),
});

export const settleRecall = endpoint({
  method: 'POST',
  path: '/api/knowledge/workbench/recalls/{id}',
  summary: 'Send a correction to the customers who got these answers, once, or decide that none is needed',
  scope: 'desk:write',
  body: recallDecision,
  response: z.object({ sent: z.number(), emailed: z.number() }),
});
