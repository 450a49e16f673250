import type { Model } from '@/lib/agent/model';
import { createModel } from './adapter';
import { environmentConnection, type ModelSettings } from './connection';

/** The environment's model, with no database. It is undefined when the environment names none. */
export function environmentModel(settings: ModelSettings): Model | undefined {
  const connection = environmentConnection(settings);
  return connection && createModel(connection);
}
