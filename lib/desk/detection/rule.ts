/** What in a customer's own words calls for a person. */
export type Cue = 'person' | 'complaint' | 'compensation' | 'legal' | 'police' | 'phrase';

/** Matches one clause of a message, unless that same clause also matches `unless`. */
export interface Rule {
  cue: Cue;
  when: RegExp;
  unless?: RegExp;
}

export const anyOf = (...choices: string[]) => `(?:${choices.join('|')})`;

export function rulesFor(cue: Cue, patterns: string[], unless?: string): Rule[] {
  return [{ cue, when: new RegExp(anyOf(...patterns)), unless: unless ? new RegExp(unless) : undefined }];
}
