import { z } from 'zod';
import { endpoint, listOf, ok } from '../endpoint';

export const factText = z.string().trim().min(1).max(300);

export const fact = z.object({
  id: z.string(),
  text: z.string(),
  conversation_id: z.string(),
  /** The run that noted it, or null when staff did. */
  run_id: z.string().nullable(),
  edited_by: z.string().nullable(),
  edited_at: z.string().nullable(),
  created_at: z.string(),
});
export type Fact = z.infer<typeof fact>;

export const listFacts = endpoint({
  method: 'GET',
  path: '/api/facts',
  summary: 'What is remembered about a signed-in customer',
  scope: 'desk:read',
  query: z.object({ customer: z.string().min(1).max(200).describe('The id that the host site signs') }),
  response: listOf(fact),
});

export const addFact = endpoint({
  method: 'POST',
  path: '/api/facts',
  summary: 'Note a fact about the signed-in customer of a conversation',
  scope: 'desk:write',
  body: z.object({ conversation_id: z.string().min(1).max(64), text: factText }),
  status: 201,
  response: fact,
});

export const correctFact = endpoint({
  method: 'PATCH',
  path: '/api/facts/{id}',
  summary: 'Correct a fact',
  scope: 'desk:write',
  body: z.object({ text: factText }),
  response: fact,
});

export const forgetFact = endpoint({
  method: 'DELETE',
  path: '/api/facts/{id}',
  summary: 'Forget a fact',
  scope: 'desk:write',
  response: ok,
});
