import { buildRequest } from '@/lib/agent/context';
import type { ModelRequest, Situation } from '@/lib/agent/model';
import { situationOf } from '@/lib/agent/situation';
import { sha256 } from '@/lib/platform/digest';
import type { JournalView } from '../journal';
import type { Session } from '../session';

/** The request that the run's state gives, with the hash by which replay recognises it. */
export async function requestFor(
  session: Session<JournalView>,
): Promise<ModelRequest & { situation: Situation; hash: string }> {
  const { state, skill, services } = session;
  const { turns } = await session.history();
  const specs = (await session.allowedTools()).filter(({ name }) => state.started?.tools[name]).map(({ spec }) => spec);
  const request = buildRequest(state, turns, skill, specs);
  for (const hook of services.hooks)
    request.messages = hook.transformContext?.(request.messages, state) ?? request.messages;
  return {
    ...request,
    situation: situationOf(state, turns, skill),
    hash: sha256(JSON.stringify(request)).slice(0, 16),
  };
}
