import { next } from '@/lib/agent/next';
import type { Step } from '@/lib/agent/step';
import type { SkillVersion } from '@/lib/protocol/skill';
import type { Journal } from './journal';
import { type Services, Session } from './session';
import { authorize } from './steps/authorize';
import { runChild } from './steps/child';
import { executeCall } from './steps/execute';
import { callModel } from './steps/model';
import { retrieve } from './steps/retrieve';
import { startTurn } from './steps/start';

/** The one driver. It performs the next step and records what happened, until the run ends or waits for staff. */
export async function drive(journal: Journal, skill: SkillVersion, services: Services): Promise<void> {
  const session = new Session(journal, skill, services);
  for (;;) {
    const step = next(journal.state, skill, services.rules);
    if (step.kind === 'rest') {
      if (await journal.commit()) return;
      continue;
    }
    const { signal } = journal;
    try {
      await perform(session, step);
    } catch (error) {
      // The log moved and the step was given up. The next commit reads what arrived.
      if (!signal.aborted || error !== signal.reason) throw error;
      await journal.commit();
    }
  }
}

/** Whatever leaves the process waits for a commit first, so that it follows only from recorded events. */
async function perform(session: Session, step: Exclude<Step, { kind: 'rest' }>): Promise<void> {
  const { journal, services } = session;
  switch (step.kind) {
    case 'record':
      return journal.stage(step.events);
    case 'start':
      return journal.stage(await startTurn(session));
    case 'retrieve':
      return journal.stage([await retrieve(session)]);
    case 'authorize':
      return journal.stage(await authorize(session, step.call));
    case 'model':
      if (await journal.commit()) journal.stage(await callModel(session));
      return;
    case 'execute':
      if (step.call.effect !== 'skill') return executeCall(session, step.call);
      if (await journal.commit()) await runChild(session, step.call, (child, skill) => drive(child, skill, services));
  }
}
