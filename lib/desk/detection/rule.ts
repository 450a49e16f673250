import type { HandOverReason } from '@/lib/protocol/run';

/** Matches one clause of a message, unless that same clause also matches `unless`. */
export interface Rule {
  reason: HandOverReason;
  when: RegExp;
  unless?: RegExp;
}

export const anyOf = (...choices: string[]) => `(?:${choices.join('|')})`;

export function rule(reason: HandOverReason, patterns: string[], unless?: string): Rule {
  return { reason, when: new RegExp(anyOf(...patterns)), unless: unless ? new RegExp(unless) : undefined };
}
