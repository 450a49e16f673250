import { dialogueOf } from '@/lib/agent/situation';
import type { NewEvent } from '@/lib/protocol/events';
import { searchFor } from '@/lib/tools/search-kb';
import { type Session, stopwatch } from '../session';

/** Searches for the customer's message before the model is asked, so that an ordinary question costs one call. */
export async function retrieve(session: Session): Promise<NewEvent> {
  const { message, history } = dialogueOf(session.state, (await session.history()).turns);
  const elapsed = stopwatch();
  const retrieval = await session.services.knowledge.retrieve(
    searchFor(session.principal, session.skill, message, history),
  );
  return session.retrievalEvent(message, retrieval, elapsed());
}
