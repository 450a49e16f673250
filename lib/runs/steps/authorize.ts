import { about } from '@/lib/agent/endings';
import { signatureOf } from '@/lib/agent/loops';
import type { Call } from '@/lib/agent/state';
import { digestOf } from '@/lib/platform/digest';
import { newId } from '@/lib/platform/ids';
import type { NewEvent } from '@/lib/protocol/events';
import { admit } from '@/lib/tools/door';
import { askHooks } from '../hooks';
import type { Session } from '../session';

const denied = (call: Call, reason: string, layer: 'policy' | 'hook' = 'policy'): NewEvent => ({
  type: 'policy.denied',
  ...about(call),
  policy_decision: 'deny',
  reason,
  error: { layer, code: 'denied', message: reason },
  payload: {},
});

export const toolFailed = (call: Call, code: string, detail: string, durationMs = 0): NewEvent => ({
  type: 'tool.failed',
  ...about(call),
  error: { layer: 'tool', code, message: `The call to ${call.tool} failed.` },
  duration_ms: durationMs,
  payload: { detail },
});

/** The same call, still waiting for staff in an earlier turn. */
async function alreadyWaiting(session: Session, call: Call): Promise<Call | undefined> {
  const { turns } = await session.history();
  const earlier = turns.flatMap(({ runs }) => runs.flatMap(({ calls }) => calls));
  return earlier.find((other) => other.phase === 'awaiting' && signatureOf(other) === signatureOf(call));
}

/** Asks the policy about a proposed call, and again about an approved one just before it runs. */
export async function authorize(session: Session, call: Call): Promise<NewEvent[]> {
  const { services, state, skill } = session;
  const admission = admit(await session.tool(call.tool), call.proposed, session.principal, session.manifest);
  if (!('tool' in admission)) {
    return [
      admission.decision === 'deny'
        ? denied(call, admission.reason)
        : toolFailed(call, 'invalid_arguments', admission.reason),
    ];
  }
  const { tool, input, reason } = admission;

  const hooked = await askHooks(
    services.hooks,
    'beforeTool',
    (hook) => hook.beforeTool?.({ tool: tool.name, input }, state),
    {
      deny: 'A hook failed.',
    },
  );
  if (hooked) return [hooked.event, denied(call, hooked.result.deny, 'hook')];

  const payload = { arguments: input };
  const start = (why: string): NewEvent[] => [
    { type: 'tool.started', ...about(call), policy_decision: 'allow', reason: why, effect: tool.effect, payload },
  ];
  if (admission.decision === 'allow' && !call.approval && !call.ask) return start(reason);

  const digest = digestOf([state.created.run_id, call.id, tool.name, input, skill.version, tool.version]);
  if (call.approval) {
    return call.approval.digest === digest
      ? start('Staff approved this call.')
      : [denied(call, 'The tool changed after staff were asked.')];
  }
  const waiting = await alreadyWaiting(session, call);
  if (waiting) return [{ type: 'tool.skipped', ...about(call), reason: 'duplicate', same_as: waiting.id, payload: {} }];
  const expiry = new Date(Date.now() + services.approvalLifetimeMs()).toISOString();
  return [
    {
      type: 'approval.requested',
      ...about(call),
      policy_decision: 'ask',
      reason: call.ask ?? reason,
      approval_id: newId('apr'),
      digest,
      expires_at: expiry,
      payload,
    },
  ];
}
