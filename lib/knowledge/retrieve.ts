import type { Database } from '@/db/client';
import type { Gate, Passage } from '@/lib/protocol/run';
import type { Reader } from './articles';
import { bestSlots, matchKeywords } from './bm25';
import { keywordEvidence, keywordGateScore } from './gate';
import type { KeywordIndex } from './keyword-index';
import type { LiveIndex } from './live-index';
import { readPassages } from './passages';
import { queryTerms, type Turn } from './query';

export interface Question extends Reader {
  query: string;
  history: Turn[];
  topK: number;
  threshold: number;
}

export interface Found {
  gate: Gate;
  /** The best articles, each with its best passage, whatever the gate says. */
  hits: Passage[];
  /** The best passages, of which one article may give several. It is empty when the gate refuses. */
  passages: Passage[];
}

interface Ranked {
  chunkId: string;
  articleId: string;
  score: number;
}

interface Ranking {
  mode: Gate['mode'];
  gateScore: number;
  /** Best first. */
  chunks: Ranked[];
}

const CHUNKS_AN_ARTICLE = 3;
/** A passage that scores below this share of the best one is noise to the model. */
const PASSAGE_FLOOR = 0.5;
const ATTEMPTS = 4;

export async function retrieve(database: Database, live: LiveIndex, question: Question): Promise<Found> {
  const terms = queryTerms(question.query, question.history);
  let index = await live.reach(0);
  for (let attempt = 1; ; attempt++) {
    const indexed = live.version();
    const ranking = rankByKeyword(index, terms, question);
    const chosen = choose(ranking, question);
    const ids = [...new Set([...chosen.hits, ...chosen.passages].map((chunk) => chunk.chunkId))];
    const { version, passages } = await readPassages(database, ids, question);

    // The first attempt must have seen every change committed before it. A later one has, and needs only its rows.
    const sound = attempt === 1 ? version <= indexed : passages.size === ids.length;
    if (sound || attempt === ATTEMPTS) {
      const withText = (chunks: Ranked[]) =>
        chunks.flatMap(({ chunkId, score }) => {
          const passage = passages.get(chunkId);
          return passage ? { ...passage, score: round(score) } : [];
        });
      return { gate: chosen.gate, hits: withText(chosen.hits), passages: withText(chosen.passages) };
    }
    index = await live.reach(version);
  }
}

function rankByKeyword(index: KeywordIndex, query: ReturnType<typeof queryTerms>, question: Question): Ranking {
  const { terms, scores } = matchKeywords(index, query, question);
  const slots = bestSlots(index, scores, question.topK, CHUNKS_AN_ARTICLE);
  const [best] = slots;
  return {
    mode: 'keyword',
    gateScore: best === undefined ? 0 : keywordGateScore(keywordEvidence(index, terms, best)),
    chunks: slots.map((slot) => ({
      chunkId: index.chunkIds[slot] ?? '',
      articleId: index.articleAt[slot]?.id ?? '',
      score: scores[slot] ?? 0,
    })),
  };
}

const round = (score: number) => Math.round(score * 1000) / 1000;

function choose({ mode, gateScore, chunks }: Ranking, { topK, threshold }: Question) {
  const score = round(gateScore);
  const answerable = chunks.length > 0 && score >= threshold;
  const floor = PASSAGE_FLOOR * (chunks[0]?.score ?? 0);
  const leadsItsArticle = (chunk: Ranked) => chunks.find((other) => other.articleId === chunk.articleId) === chunk;
  return {
    gate: { mode, score, threshold, answerable },
    hits: chunks.filter(leadsItsArticle).slice(0, topK),
    passages: answerable ? chunks.filter((chunk) => chunk.score >= floor).slice(0, topK) : [],
  };
}
