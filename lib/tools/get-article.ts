import { z } from 'zod';
import { can } from '@/lib/policy/principals';
import type { Knowledge } from './knowledge';
import { defineTool, ToolError } from './tool';

const MAX_PASSAGES = 100;

export const getArticle = (knowledge: Knowledge) =>
  defineTool({
    name: 'get_article',
    description: 'Read a whole help-centre article, by the id that its passages give.',
    input: z.object({ document_id: z.string().min(1).max(1000) }),
    scope: 'kb:read',
    risk: 'low',
    effect: 'read',
    async run({ document_id }, { principal }) {
      const all = await knowledge.readArticle(document_id, { internal: can(principal, 'kb:internal') });
      if (!all) throw new ToolError('There is no such article.');
      const passages = all.slice(0, MAX_PASSAGES);
      return {
        result: { document_id, title: all[0]?.title ?? '', truncated: all.length > passages.length },
        retrieval: { gate: null, hits: passages, passages },
      };
    },
  });
