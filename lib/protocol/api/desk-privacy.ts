import { z } from 'zod';
import { endpoint } from '../endpoint';

const scope = 'privacy:manage';
const erased = z.object({ conversations: z.number() });

export const exportConversation = endpoint({
  method: 'GET',
  path: '/api/conversations/{id}/export',
  summary: 'Download everything that is stored about a conversation',
  scope,
  response: 'application/json',
});

export const eraseConversation = endpoint({
  method: 'DELETE',
  path: '/api/conversations/{id}',
  summary: 'Erase what was said in a conversation, and everything derived from it',
  scope,
  response: erased,
});

/** The id that the host site signs, an email address that was left, or an owner such as `visitor:abc`. */
const customer = z.object({ customer: z.string().trim().min(1).max(400) });

export const findCustomer = endpoint({
  method: 'GET',
  path: '/api/customers',
  summary: "Count a customer's conversations",
  scope,
  query: customer,
  response: z.object({ owners: z.array(z.string()), conversations: z.number() }),
});

export const exportCustomer = endpoint({
  method: 'GET',
  path: '/api/customers/export',
  summary: 'Download everything that is stored about a customer',
  scope,
  query: customer,
  response: 'application/json',
});

export const eraseCustomer = endpoint({
  method: 'POST',
  path: '/api/customers/erasure',
  summary: "Erase a customer's conversations, everything derived from them, and who they belonged to",
  scope,
  body: customer,
  response: erased,
});

export const privacySettings = z.object({
  /** Conversations are erased this many days after their last message. Null keeps them. */
  retention_days: z.number().int().min(1).max(36500).nullable().default(null),
});

export const getPrivacySettings = endpoint({
  method: 'GET',
  path: '/api/settings/privacy',
  summary: 'Read how long conversations are kept',
  scope: [scope, 'settings:write'],
  response: privacySettings,
});

export const savePrivacySettings = endpoint({
  method: 'PUT',
  path: '/api/settings/privacy',
  summary: 'Set how long conversations are kept',
  scope: 'settings:write',
  body: privacySettings,
  response: privacySettings,
});
