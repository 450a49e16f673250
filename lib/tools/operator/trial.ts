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
  const execution = await execute(tool, admission.input, {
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
  const duration_ms = Math.round(performance.now() - began);
  if (execution.status === 'completed') return { status: 'completed', result: execution.output.result, duration_ms };
  // The model is not told why an outcome is unknown, but that is what the operator is testing for.
  const { status, cause, detail } = execution;
  return { status, result: cause instanceof Unconfirmed ? cause.message : detail, duration_ms };
}
