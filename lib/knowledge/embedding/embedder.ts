export type Role = 'question' | 'passage';

export interface Embedder {
  /** How many passages are worth sending at once. */
  batchSize: number;
  /** One vector for each text, of any length. Questions go ahead of passages that are waiting. */
  embed(texts: string[], role: Role, signal: AbortSignal): Promise<ArrayLike<number>[]>;
  close?(): void;
}

export function dot(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += (left[index] ?? 0) * (right[index] ?? 0);
  return sum;
}

/** The same direction at length 1, so that a dot product is a cosine. */
export function unit(vector: ArrayLike<number>): Float32Array {
  const length = Math.sqrt(dot(vector, vector));
  if (!Number.isFinite(length)) throw new Error('The embedder gave a vector that is not made of numbers.');
  return Float32Array.from(vector, (value) => value / (length || 1));
}

/** Runs `work` until the signal aborts or the time is up. */
export async function within<Result>(ms: number, signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>) {
  // In Node 20, an `AbortSignal.timeout` that only `AbortSignal.any` refers to can be collected before it fires.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new Error(`It gave no answer within ${ms / 1000} seconds.`)), ms);
  try {
    return await work(AbortSignal.any([signal, late.signal]));
  } finally {
    clearTimeout(timer);
  }
}
