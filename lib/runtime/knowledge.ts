import { count } from 'drizzle-orm';
import { articles, knowledgeState } from '@/db/schema/knowledge';
import { articleIdsFrom, getArticle, type Reader } from '@/lib/knowledge/articles';
import { DEFAULT_THRESHOLD } from '@/lib/knowledge/gate';
import { createLiveIndex } from '@/lib/knowledge/live-index';
import { articlePassages, staleChunks } from '@/lib/knowledge/passages';
import type { ArticleInput } from '@/lib/knowledge/prepare';
import { retrieve } from '@/lib/knowledge/retrieve';
import { deleteArticles, saveArticles, seedSample } from '@/lib/knowledge/save';
import type { Platform } from '@/lib/platform/platform';
import { gateSettings, type KnowledgeStatus } from '@/lib/protocol/api/knowledge';
import type { Knowledge, Search } from '@/lib/runs/ports';
import type { Runtime } from './runtime';

const UPKEEP_MS = 10_000;

export async function wireKnowledge(platform: Platform, _needs: Pick<Runtime, 'models'>) {
  const { db, database, bus, log } = platform;
  await seedSample(db);

  const stopping = new AbortController();
  const live = createLiveIndex(db, stopping.signal);
  const gate = platform.preferences.define(
    'gate',
    gateSettings.extend({ threshold: gateSettings.shape.threshold.default(DEFAULT_THRESHOLD) }),
  );

  // A search checks the version itself, so this only spares it the wait.
  const warmUp = () =>
    live.refresh().catch((err) => stopping.signal.aborted || log.warn({ err }, 'The search index was not refreshed'));
  bus.subscribe('knowledge', warmUp);
  platform.onStart(() => void warmUp());
  platform.every(UPKEEP_MS, live.compact);
  platform.onStop(() => {
    stopping.abort();
    return warmUp();
  });

  const announce = () => bus.publish('knowledge');

  /** Whether the sample shop is still there. It is read afresh, and once false it stays false. */
  async function sampleActive(): Promise<boolean> {
    const [state] = await db.select().from(knowledgeState);
    return state?.sampleActive ?? false;
  }

  return {
    retrieve: (search: Search) =>
      retrieve(database, live, { ...search, threshold: gate.get().threshold * search.gate }),
    readArticle: (id: string, reader: Reader) => articlePassages(db, id, reader),
    staleChunks: (chunkIds: string[], reader: Reader) => staleChunks(database, chunkIds, reader),

    saveArticles: (inputs: ArticleInput[]) => saveArticles(db, inputs, announce),
    deleteArticles: (ids: string[]) => deleteArticles(db, ids, announce),
    getArticle: (id: string, reader: Reader) => getArticle(db, id, reader),
    articleIdsFrom: (source: string) => articleIdsFrom(db, source),
    sampleActive,
    gate,
    /** Unit vectors for comparing questions with each other, or null while there is no embedder. */
    embedQuestions: async (_texts: string[]): Promise<Float32Array[] | null> => null,

    async status(): Promise<KnowledgeStatus> {
      const [counted] = await db.select({ articles: count() }).from(articles);
      return {
        mode: 'keyword',
        pending: 0,
        articles: counted?.articles ?? 0,
        chunks: (await live.reach(0)).slots.size,
        sample: await sampleActive(),
        embedder: null,
        reason: 'Embeddings are switched off.',
        threshold: gate.get().threshold,
      };
    },
  } satisfies Knowledge & Record<string, unknown>;
}
