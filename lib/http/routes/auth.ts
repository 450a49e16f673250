import * as api from '@/lib/protocol/api/auth';
import type { Runtime } from '@/lib/runtime/runtime';
import { setSessionCookie } from '../cookies';
import { callerAddress } from '../provenance';
import { done } from '../responses';
import { route } from '../route';

async function signedIn(runtime: Runtime, request: Request, session: string) {
  return Response.json(done(), { headers: await setSessionCookie(runtime, request.headers, session) });
}

export const authRoutes = [
  route(api.getMe, ({ principal }) => principal),
  route(api.becomeVisitor, ({ principal }) => principal),
  route(api.changePassword, async ({ runtime, principal, body, request, address }) => {
    const caller = callerAddress(runtime.settings, request.headers, address);
    return signedIn(runtime, request, await runtime.auth.accounts.changePassword(principal, body, caller));
  }),
  route(api.previewLink, ({ runtime, body }) => runtime.auth.accounts.preview(body.token)),
  route(api.join, async ({ runtime, body, request }) =>
    signedIn(runtime, request, await runtime.auth.accounts.join(body)),
  ),

  route(api.listMembers, ({ runtime, query }) => runtime.auth.team.list(query)),
  route(api.changeRole, ({ runtime, principal, params, body }) =>
    runtime.auth.team.changeRole(principal, params.id, body.role).then(done),
  ),
  route(api.removeMember, ({ runtime, principal, params }) =>
    runtime.auth.team.remove(principal, params.id).then(done),
  ),
  route(api.createResetLink, ({ runtime, principal, params }) => runtime.auth.team.resetLink(principal, params.id)),
  route(api.invite, ({ runtime, principal, body }) => runtime.auth.team.invite(principal, body)),
  route(api.listInvitations, ({ runtime, query }) => runtime.auth.team.invitations(query)),
  route(api.withdrawInvitation, ({ runtime, principal, params }) =>
    runtime.auth.team.withdraw(principal, params.id).then(done),
  ),

  route(api.createKey, ({ runtime, principal, body }) => runtime.auth.keys.create(principal, body)),
  route(api.listKeys, ({ runtime, query }) => runtime.auth.keys.list(query)),
  route(api.revokeKey, ({ runtime, principal, params }) => runtime.auth.keys.revoke(principal, params.id).then(done)),

  route(api.getCustomerSecret, ({ runtime }) => runtime.auth.customers.readSecret()),
  route(api.rotateCustomerSecret, ({ runtime, principal, body }) =>
    runtime.auth.customers.rotateSecret(principal, body.overlap_hours),
  ),

  route(api.getLimits, ({ runtime }) => runtime.auth.limits.status()),
  route(api.updateLimits, ({ runtime, principal, body }) => runtime.auth.limits.update(principal, body)),
];
