import { z } from 'zod';
import { can } from '@/lib/policy/principals';
import type { Principal } from '@/lib/protocol/scopes';
import type { SkillVersion } from '@/lib/protocol/skill';
import type { Knowledge, Search } from './knowledge';
import { defineTool } from './tool';

/** The search that a skill makes for a caller. */
export const searchFor = (
  principal: Principal,
  { manifest }: SkillVersion,
  query: string,
  history: Search['history'],
): Search => ({
  query,
  history,
  topK: manifest.retrieval.top_k,
  gate: manifest.retrieval.gate,
  internal: can(principal, 'kb:internal'),
});

export const searchKb = (knowledge: Knowledge) =>
  defineTool({
    name: 'search_kb',
    description:
      'Search the help centre. Use it with other words when the passages that you have do not hold the answer.',
    input: z.object({ query: z.string().trim().min(1).max(2000) }),
    scope: 'kb:read',
    risk: 'low',
    effect: 'read',
    async run({ query }, { principal, skill }) {
      const retrieval = await knowledge.retrieve(searchFor(principal, skill, query, []));
      return { result: { found: retrieval.passages.length }, retrieval };
    },
  });
