import type { Rule } from '../rule';
import { compensation, legal, police } from './claims';
import { complaints } from './complaints';
import { hinglish } from './hinglish';
import { person } from './person';

/** The first match names the reason. A request comes before a complaint, so that the agent does not try to answer it. */
export const englishRules: Rule[] = [police, legal, compensation, person, complaints, hinglish].flat();
