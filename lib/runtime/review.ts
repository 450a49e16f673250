import type { Platform } from '@/lib/platform/platform';
import { reviewPlanner } from '@/lib/review/planner';
import { createReviewTool } from '@/lib/review/tool';
import type { Runtime } from './runtime';

export async function wireReview(_platform: Platform, { models, auth }: Pick<Runtime, 'models' | 'auth'>) {
  return { planners: { review: reviewPlanner }, tools: [createReviewTool(models.configured, auth.limits)] };
}
