import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { sha256 } from '@/lib/platform/digest';

/** 256 random bits, which is why a plain SHA-256 digest is enough to store one. */
export const newToken = () => randomBytes(32).toString('base64url');

export const signature = (key: string, text: string) => createHmac('sha256', key).update(text).digest('base64url');

/** Compares in constant time. */
export const isSameSecret = (given: string, expected: string) =>
  timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(expected)));
