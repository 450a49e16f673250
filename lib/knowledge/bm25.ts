import type { Reader } from './articles';
import type { IndexedArticle, KeywordIndex } from './keyword-index';
import { countOf, slotOf } from './postings';
import type { QueryTerm } from './query';

const SATURATION = { chunk: 1.3, article: 2 };
const LENGTH_PENALTY = 0.75;
const WEIGHT = { word: 1, light: 0.5, phrase: 0.4, lightPhrase: 0.2, character: 1, characters: 1 };
/** A chunk's score is partly its whole article's, since a question's words are often spread over several sections. */
const ARTICLE_SHARE = 0.35;
/**
 * The history adds at most this share of the best score that the question reaches alone, plus a little for a question
 * with hardly any words. It can so decide between matches, and cannot outweigh a clear change of topic.
 */
const HISTORY_LIMIT = { share: 0.6, floor: 4 };

export const rarity = (holders: number, total: number) => Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

const saturate = (count: number, relativeLength: number, k: number) =>
  (count * (k + 1)) / (count + k * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength));

/** A query's term with the postings that it found. */
export interface FoundTerm extends QueryTerm {
  postings: number[];
}

export interface KeywordMatch {
  terms: FoundTerm[];
  /** By slot. It is 0 where nothing matched. */
  scores: Float32Array;
}

/** BM25 scores of every chunk that the reader may see. */
export function matchKeywords(index: KeywordIndex, query: QueryTerm[], reader: Reader): KeywordMatch {
  const terms = query.map((term) => ({ ...term, postings: index.find(term.hash, reader) }));
  const scores = scoreChunks(index, terms, (term) => Number(term.asked));
  if (terms.some((term) => term.recalled > 0)) {
    const recalled = scoreChunks(index, terms, (term) => term.recalled);
    const scale = Math.min(1, (HISTORY_LIMIT.share * (highest(scores) + HISTORY_LIMIT.floor)) / highest(recalled));
    for (let slot = 0; slot < scores.length; slot++) scores[slot] = (scores[slot] ?? 0) + scale * (recalled[slot] ?? 0);
  }
  return { terms, scores };
}

function highest(scores: Float32Array): number {
  let best = 0;
  for (let slot = 0; slot < scores.length; slot++) best = Math.max(best, scores[slot] ?? 0);
  return best;
}

function scoreChunks(index: KeywordIndex, terms: FoundTerm[], weightOf: (term: QueryTerm) => number): Float32Array {
  const { words, articleAt } = index;
  const scores = new Float32Array(words.length);
  /** At the slot of each article's first chunk. */
  const articleScores = new Float32Array(words.length);
  const chunkLength = index.totalWords / index.slots.size || 1;
  const articleLength = index.totalWords / index.articles.size || 1;

  for (const term of terms) {
    const weight = weightOf(term) * WEIGHT[term.kind];
    if (weight === 0) continue;
    const chunkWeight = weight * rarity(term.postings.length, index.slots.size);
    const holders: IndexedArticle[] = [];
    const counts: number[] = [];
    let end = 0;
    for (const entry of term.postings) {
      const slot = slotOf(entry);
      const relativeLength = (words[slot] ?? 0) / chunkLength;
      scores[slot] = (scores[slot] ?? 0) + chunkWeight * saturate(countOf(entry), relativeLength, SATURATION.chunk);
      const article = slot >= end && articleAt[slot];
      if (article) {
        end = article.end;
        holders.push(article);
        counts.push(0);
      }
      counts[counts.length - 1] = (counts[counts.length - 1] ?? 0) + countOf(entry);
    }
    const articleWeight = weight * rarity(holders.length, index.articles.size);
    holders.forEach(({ first, words }, at) => {
      const gain = articleWeight * saturate(counts[at] ?? 0, words / articleLength, SATURATION.article);
      articleScores[first] = (articleScores[first] ?? 0) + gain;
    });
  }

  for (let slot = 0; slot < scores.length; slot++) {
    const own = scores[slot];
    if (own)
      scores[slot] = (1 - ARTICLE_SHARE) * own + ARTICLE_SHARE * (articleScores[articleAt[slot]?.first ?? 0] ?? 0);
  }
  return scores;
}

/** The slots of the best few chunks of each of the best articles, best first. */
export function bestSlots(index: KeywordIndex, scores: Float32Array, articles: number, chunksEach: number): number[] {
  const scoreAt = (slot: number) => scores[slot] ?? 0;
  const byScore = (a: number, b: number) => scoreAt(b) - scoreAt(a) || a - b;
  const leaders: { article: IndexedArticle; score: number }[] = [];
  for (let article = index.articleAt[0]; article; article = index.articleAt[article.end]) {
    let score = 0;
    for (let slot = article.first; slot < article.end; slot++) score = Math.max(score, scoreAt(slot));
    if (score <= (leaders[articles - 1]?.score ?? 0)) continue;
    leaders.splice(leaders.findLastIndex((leader) => leader.score >= score) + 1, 0, { article, score });
    leaders.length = Math.min(leaders.length, articles);
  }
  return leaders
    .flatMap(({ article: { first, end } }) =>
      Array.from({ length: end - first }, (_, offset) => first + offset)
        .filter(scoreAt)
        .sort(byScore)
        .slice(0, chunksEach),
    )
    .sort(byScore);
}
