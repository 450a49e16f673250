import type { Situation } from './model';

export interface Violation {
  /** `no_evidence` ends the run with the fixed refusal. Any other code is fed back to the model. */
  code: string;
  sentence: string;
  /** Tells the model exactly what was wrong. */
  message: string;
}

export interface Verdict {
  violations: Violation[];
  /** Verified text that `push` had not released yet. */
  rest: string;
  /** The numbers of the cited passages, in order of first use. */
  cited: number[];
  /** The reply only says, in words, that it cannot answer. Code then gives the fixed refusal. */
  declines: boolean;
}

/** Checks one reply as it is written. After the first violation nothing more is released. */
export interface Verifier {
  /** Takes the next piece of the reply, and returns the text, if any, that the customer may now see. */
  push(delta: string): string;
  finish(): Verdict;
}

export type CreateVerifier = (situation: Situation) => Verifier;
