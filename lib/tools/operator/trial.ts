import type { z } from 'zod';
import { newId } from '@/lib/platform/ids';
import type { Platform } from '@/lib/platform/platform';
import { can } from '@/lib/policy/principals';
import type { testTool } from '@/lib/protocol/api/tools';
import type { ResponseOf } from '@/lib/protocol/endpoint';
import { Problem } from '@/lib/protocol/errors';
import type { Principal } from '@/lib/protocol/scopes';
import { manifest } from '@/lib/protocol/skill';
import { admit, execute } from '../door';
import type { Tool } from '../tool';
import { Unconfirmed } from './results';

/** The test button. It is a real call through the one door, recorded in the audit trail as it has no conversation. */
export async function tryTool(
  { db, audit }: Platform,
  actor: Principal,
  tool: Tool,
  { arguments: given, customer_id, approve }: z.output<typeof testTool.body>,
): Promise<ResponseOf<typeof testTool>> {
  if (tool.customersOnly && !customer_id) {
    throw new Problem('invalid_request', 'customer_id: This tool is bound to a customer, so name one.');
  }
  const principal: Principal = customer_id ? { kind: 'customer', id: customer_id, scopes: actor.scopes } : actor;
  const settings = manifest.parse({ tools: [tool.name] });
  const admission = admit(tool, JSON.stringify(given), principal, settings);
  if (!('tool' in admission)) {
    throw new Problem(admission.decision === 'deny' ? 'forbidden' : 'invalid_request', admission.reason);
  }
  if (admission.decision === 'ask') {
    if (!approve) return { status: 'needs_approval', result: admission.input, duration_ms: 0 };
    if (!can(actor, 'approvals:decide')) throw new Problem('forbidden', 'Approving takes the scope approvals:decide.');
  }

  const id = newId('test');
  await audit(db, actor, { action: 'tool.tested', subject: `tool:${tool.name}`, detail: { idempotency_key: id } });
  const began = performance.now();
  // The door withholds why an outcome is unknown from the model, but that is what the operator is testing for.
  let cause: string | undefined;
  const run: Tool['run'] = (input, context) =>
    tool.run(input, context).catch((error) => {
      if (error instanceof Unconfirmed) cause = error.message;
      throw error;
    });
  const execution = await execute({ ...tool, run }, admission.input, {
    db,
    principal,
    skill: { name: 'test', version: '1', description: '', instructions: '', references: [], manifest: settings },
    runId: id,
    conversationId: id,
    idempotencyKey: id,
    language: 'en',
    input: undefined,
    signal: new AbortController().signal,
  });
  return {
    status: execution.status,
    result: execution.status === 'completed' ? execution.output.result : (cause ?? execution.detail),
    duration_ms: Math.round(performance.now() - began),
  };
}
