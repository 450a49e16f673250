import * as api from '@/lib/protocol/api/memory';
import { done, wholeList } from '../responses';
import { route } from '../route';

export const memoryRoutes = [
  route(api.listFacts, ({ runtime, query }) => runtime.memory.facts.list(query.customer).then(wholeList)),
  route(api.addFact, ({ runtime, principal, body }) =>
    runtime.memory.facts.add(principal, body.conversation_id, body.text),
  ),
  route(api.correctFact, ({ runtime, principal, params, body }) =>
    runtime.memory.facts.correct(principal, params.id, body.text),
  ),
  route(api.forgetFact, ({ runtime, principal, params }) =>
    runtime.memory.facts.forget(principal, params.id).then(done),
  ),
];
