import { z } from 'zod';
import { noteFact } from '@/lib/memory/facts';
import { ownerOf } from '@/lib/policy/principals';
import { factText } from '@/lib/protocol/api/memory';
import { defineTool, ToolError } from './tool';

export const rememberFact = defineTool({
  name: 'remember_fact',
  description:
    'Remember, for later conversations, something lasting that the customer has said about themselves, such as a ' +
    'preference or a product that they own. Never a policy, a promise, a permission or a secret.',
  input: z.object({
    fact: factText,
    replaces: factText.optional().describe('The exact words of a remembered fact that is no longer true'),
  }),
  scope: 'runs:write',
  risk: 'low',
  effect: 'local',
  customersOnly: true,
  async run({ fact: text, replaces }, { db, principal, skill, conversationId, runId }) {
    if (!skill.manifest.customer_facts) throw new ToolError('This skill does not keep facts about customers.');
    const noted = await noteFact(db, { owner: ownerOf(principal), text, conversationId, runId }, replaces);
    if (!noted) throw new ToolError('No more facts can be kept about this customer. Replace one.');
    // The result leaves the fact out, because a reply may rest on whatever a tool returns.
    return { result: { status: 'saved' } };
  },
  simulate: () => ({ result: { status: 'saved' } }),
});
