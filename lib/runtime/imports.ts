import { createImporter } from '@/lib/knowledge/import/importer';
import { pastQuestions } from '@/lib/knowledge/workbench/past-questions';
import { indexCitations, settleRecall } from '@/lib/knowledge/workbench/recall';
import type { Platform } from '@/lib/platform/platform';
import type { Runtime } from './runtime';

export async function wireImports(
  platform: Platform,
  { knowledge, desk, skills }: Pick<Runtime, 'knowledge' | 'desk' | 'skills'>,
) {
  const { db, jobs } = platform;
  const multiplierOf = async (name: string, version: string) =>
    (await skills.version(name, version)).manifest.retrieval.gate;
  jobs.cron('recall_index', '*/5 * * * *', () => indexCitations(db));

  return {
    ...createImporter(platform, knowledge),
    pastQuestions: () => pastQuestions(db, multiplierOf),
    settleRecall: (request: Parameters<typeof settleRecall>[2]) =>
      settleRecall(db, (...correction) => desk.inbox.sendCorrection(...correction), request),
  };
}
