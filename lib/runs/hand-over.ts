import type { NewEvent } from '@/lib/protocol/events';
import type { Session } from './session';

/** The event for a message that needs a person, if this one does. */
export function handOverFor(
  { services, skill, state }: Pick<Session, 'services' | 'skill' | 'state'>,
  message: string,
): NewEvent[] {
  const isCustomers = !state.created.parent && !services.rules.planners[skill.manifest.runtime]?.admit;
  const reason =
    isCustomers && message ? services.desk.detectHandOver(message, skill.manifest.hand_over.phrases) : null;
  return reason && reason !== state.handOver ? [{ type: 'handoff.requested', reason, payload: {} }] : [];
}
