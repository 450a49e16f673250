import type { Rule } from '../rule';
import { compensation, legal, police } from './claims';
import { complaints } from './complaints';
import { hinglish } from './hinglish';
import { person } from './person';

/** The gravest reason comes first, since the first match names the reason. */
export const englishRules: Rule[] = [police, legal, compensation, complaints, person, hinglish].flat();
