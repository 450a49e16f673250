import { ModelError, type ModelRequest } from '@/lib/agent/model';
import type { ConnectionResult, SlotName } from '@/lib/protocol/api/models';
import { createModel } from './adapter';
import type { Connection } from './connection';
import { createEmbeddingModel } from './embedding';

const TIMEOUT_SECONDS = 30;

const PING: ModelRequest = {
  system: 'This is a connection test.',
  messages: [{ role: 'user', text: 'Call the tool named ping.' }],
  tools: [{ name: 'ping', description: 'Confirms the connection.', parameters: { type: 'object', properties: {} } }],
};

/** The connection test: one real request of the kind that the slot will make. */
export async function probe(slot: SlotName, connection: Connection): Promise<ConnectionResult> {
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const started = performance.now();
  const result = (ok: boolean, detail: string) => ({
    ok,
    detail,
    duration_ms: Math.round(performance.now() - started),
  });
  try {
    if (slot === 'embedding') {
      const [vector] = await createEmbeddingModel(connection).embed(['connection test'], signal);
      return result(true, `The model gives vectors of ${vector?.length} dimensions.`);
    }
    const { calls } = await createModel(connection).generate(PING, { signal });
    if (calls.length > 0) return result(true, 'The model answered and called a tool.');
    return result(true, 'The model answered but did not call the test tool, so it may be unable to propose tickets.');
  } catch (error) {
    if (signal.aborted) return result(false, `There was no answer in ${TIMEOUT_SECONDS} seconds.`);
    if (error instanceof ModelError) return result(false, error.message);
    throw error;
  }
}
