import { watchCanaries } from '@/lib/evals/canary';
import { createCases } from '@/lib/evals/cases';
import { createEvaluations } from '@/lib/evals/evaluations';
import type { Lab } from '@/lib/evals/lab';
import { createOptimizer } from '@/lib/evals/optimizer/optimizer';
import { createRehearsals } from '@/lib/evals/rehearsal';
import type { Platform } from '@/lib/platform/platform';
import type { Runtime } from './runtime';

export function wireEvals(
  { db, bus, jobs, log }: Platform,
  { runs, skills, models, knowledge, auth }: Pick<Runtime, 'runs' | 'skills' | 'models' | 'knowledge' | 'auth'>,
) {
  const lab: Lab = {
    db,
    bus,
    jobs,
    log,
    skills,
    limits: auth.limits,
    modelIn: models.configured,
    sampleActive: knowledge.sampleActive,
    sandbox: (options) => runs.sandbox(options),
  };
  jobs.cron('watch-canaries', '* * * * *', () => watchCanaries(lab));
  return {
    ...createEvaluations(lab),
    cases: createCases(lab),
    rehearsals: createRehearsals(lab),
    optimizer: createOptimizer(lab),
    watchCanaries: () => watchCanaries(lab),
  };
}
