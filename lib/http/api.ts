import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import { missingScope } from '@/lib/auth/grants';
import { storable } from '@/lib/platform/text';
import { can, isPublic } from '@/lib/policy/principals';
import type { Endpoint } from '@/lib/protocol/endpoint';
import { notFound, Problem } from '@/lib/protocol/errors';
import type { Principal } from '@/lib/protocol/scopes';
import type { Runtime } from '@/lib/runtime/runtime';
import { parseWith, readBody } from './body';
import { identify } from './identify';
import { json, problemResponse } from './responses';
import type { Call, Route } from './route';
import { routes } from './routes';
import { EventStream } from './sse';

type Env = { Bindings: HttpBindings };

function checkAccess({ scope, visitors }: Endpoint, principal: Principal) {
  if (scope === 'public') return;
  if (principal.kind === 'anonymous')
    throw new Problem('unauthenticated', 'Sign in, or send an API key as a Bearer token.');
  if (scope === 'staff' ? principal.kind !== 'staff' : isPublic(principal) && !visitors) {
    throw new Problem('forbidden', 'This is for staff only.');
  }
  if (scope === 'staff') return;
  const accepted = [scope].flat();
  if (!accepted.some((one) => can(principal, one))) throw missingScope('This', accepted);
}

/** An empty value, as a cleared filter sends, counts as absent. */
const givenValues = (values: Record<string, string>) =>
  Object.fromEntries(Object.entries(values).flatMap(([name, value]) => (value ? [[name, storable(value)]] : [])));

function originOf({ settings }: Runtime, request: Request): string {
  const url = new URL(settings.VOUCH_PUBLIC_URL ?? request.url);
  const isSecure =
    !settings.VOUCH_PUBLIC_URL && settings.VOUCH_TRUST_PROXY && request.headers.get('x-forwarded-proto') === 'https';
  return isSecure ? `https://${url.host}` : url.origin;
}

async function serve(runtime: Runtime, { endpoint, handle }: Route, context: Context<Env>): Promise<Response> {
  const { incoming, outgoing } = context.env;
  const request = context.req.raw;
  const address = incoming.socket.remoteAddress ?? '';
  const { principal, headers = {} } = await identify(runtime, { request, endpoint, address });
  for (const [name, value] of Object.entries(headers)) outgoing.setHeader(name, value);
  checkAccess(endpoint, principal);

  const answer = await handle({
    runtime,
    principal,
    params: givenValues(context.req.param()),
    query: parseWith(endpoint.query, givenValues(context.req.query())),
    ...(await readBody(endpoint, incoming, isPublic(principal))),
    request,
    address,
    get origin() {
      return originOf(runtime, request);
    },
  } as Call<Endpoint>);

  if (!(answer instanceof EventStream)) return answer instanceof Response ? answer : json(answer, endpoint.status);
  const release = await runtime.auth.limits.openStream(principal);
  await answer
    .writeTo(outgoing)
    .catch((err) => runtime.log.warn({ err }, 'A stream broke off'))
    .finally(release);
  return RESPONSE_ALREADY_SENT;
}

/** Every declared endpoint behind one sequence: identify, check access, parse, handle. */
export function createApi(runtime: Runtime): Hono<Env> {
  const api = new Hono<Env>();
  const pathOf = ({ endpoint }: Route) => endpoint.path.replace(/\{(\w+)\}/g, ':$1');
  for (const route of routes) api.on(route.endpoint.method, pathOf(route), (context) => serve(runtime, route, context));
  for (const path of new Set(routes.map(pathOf))) {
    const allowed = routes.filter((route) => pathOf(route) === path).map(({ endpoint }) => endpoint.method);
    api.all(path, () => {
      throw new Problem('method_not_allowed', `Use ${allowed.join(' or ')}.`, { allow: allowed.join(', ') });
    });
  }
  api.notFound(() => problemResponse(notFound('endpoint'), runtime.log));
  api.onError((error) => problemResponse(error, runtime.log));
  return api;
}
