import { createHash } from 'node:crypto';
import { canonicalJson } from '@/lib/policy/canonical';

export const sha256 = (data: string | Uint8Array) => createHash('sha256').update(data).digest('hex');

/** The same for equal JSON values, whatever the order of their keys. */
export const digestOf = (value: unknown) => sha256(canonicalJson(value));
