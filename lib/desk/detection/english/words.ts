import { anyOf } from '../rule';
import { respell } from './spelling';

/**
 * Respelled words with one space between them and one at each end. The rules in this folder rely on that shape:
 * a space is their word boundary.
 */
export function englishClause(clause: string): string {
  const found = clause.replaceAll(/['’]/g, '').match(/[a-z0-9]+/g) ?? [];
  return ` ${found.map(respell).join(' ')} `;
}

export const upTo = (count: number) => `(?:[a-z0-9]+ ){0,${count}}`;

export const TALK = anyOf('talk|talking|speak|speaking|chat|chatting');
export const BOT = anyOf('bots?|robots?|chat ?bots?|machine|computer|ai');
export const FILLER = `(?:${anyOf(
  'please|kindly|now|hi|hello|hey|ok|no|yes|just|sir|madam|mam|bro|dear|thanks|asap|urgent|urgently|immediately|help|right',
)} )*`;

/** A clause that supposes something, or asks what the rules are, rather than asking for anything. */
export const SUPPOSING = anyOf(
  ' (?:what|even) if ',
  '^ (?:and |so |but )?(?:if|when|in case|suppose) ',
  '(?<!what |how )(?:do|does|should|must|will|would) (?:i|we|he|she|they) (?:still |also |really )?(?:need|have to) ',
);
export const QUESTION = `^ (?:and |so |but |also )?${anyOf(
  'what|whats|how|when|where|which|who|why|is|are|am|do|does|did|can|could|should|must|may|will(?! file| take| go| report)|would',
)} `;
export const DECLINING = ` (?:(?:dont|do not|no|didnt) (?:want|need|wish)|rather not|without) (?!to ${TALK} (?:to|with) (?:you|(?:an? |the |this )?${BOT}) )`;
