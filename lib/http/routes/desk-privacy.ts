import * as api from '@/lib/protocol/api/desk-privacy';
import { notFound } from '@/lib/protocol/errors';
import type { Runtime } from '@/lib/runtime/runtime';
import { download } from '../responses';
import { route } from '../route';

const asFile = (name: string, value: unknown) => download(JSON.stringify(value, null, 2), name, 'application/json');

async function knownCustomer({ desk }: Runtime, name: string) {
  const subject = await desk.privacy.customer(name);
  if (subject.conversationIds.length === 0) throw notFound('customer');
  return subject;
}

export const privacyRoutes = [
  route(api.exportConversation, async ({ runtime: { desk }, principal, params }) => {
    const subject = await desk.privacy.conversation(params.id);
    return asFile(`${params.id}.json`, await desk.privacy.export(principal, subject));
  }),
  route(api.eraseConversation, async ({ runtime: { desk }, principal, params }) =>
    desk.privacy.erase(principal, await desk.privacy.conversation(params.id)),
  ),

  route(api.findCustomer, async ({ runtime, query }) => {
    const { owners, conversationIds } = await runtime.desk.privacy.customer(query.customer);
    return { owners, conversations: conversationIds.length };
  }),
  route(api.exportCustomer, async ({ runtime, principal, query }) => {
    const subject = await knownCustomer(runtime, query.customer);
    return asFile('customer.json', await runtime.desk.privacy.export(principal, subject));
  }),
  route(api.eraseCustomer, async ({ runtime, principal, body }) =>
    runtime.desk.privacy.erase(principal, await knownCustomer(runtime, body.customer)),
  ),

  route(api.getPrivacySettings, ({ runtime }) => runtime.desk.privacy.settings.get()),
  route(api.savePrivacySettings, async ({ runtime, principal, body }) => {
    await runtime.audit(runtime.db, principal, { action: 'privacy.retention_set', subject: 'privacy', detail: body });
    return runtime.desk.privacy.settings.set(body);
  }),
];
