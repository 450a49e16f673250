import { sql } from 'drizzle-orm';
import { type Db, rows } from '@/db/client';
import { type PastQuestion, WORKBENCH_QUESTIONS } from '@/lib/protocol/api/imports-workbench';

export const MAX_QUESTION_LENGTH = 300;

interface Logged extends Omit<PastQuestion, 'multiplier'> {
  skill: string;
  version: string;
}

/** The latest runs' first retrievals, from the log alone. `multiplierOf` gives a skill version's factor on the gate. */
export async function pastQuestions(
  db: Db,
  multiplierOf: (skill: string, version: string) => Promise<number>,
): Promise<PastQuestion[]> {
  const logged = await rows<Logged>(
    db,
    sql`select runs.id as run_id, runs.skill, runs.skill_version as version,
        left(runs.message, ${MAX_QUESTION_LENGTH}) as question, to_json(runs.created_at) #>> '{}' as asked_at,
        (first.envelope #>> '{gate,score}')::float8 as score,
        coalesce(first.payload #>> '{passages,0,title}', first.payload #>> '{below_gate,0,title}') as closest
      from runs cross join lateral (
        select envelope, payload from events
        where run_id = runs.id and type = 'retrieval.completed' order by seq limit 1
      ) as first
      where runs.channel <> 'sandbox' and runs.skill not like 'call:%' and runs.message is not null
        and first.envelope #>> '{gate,score}' is not null
      order by runs.id desc limit ${WORKBENCH_QUESTIONS}`,
  );
  const multipliers = new Map<string, number>();
  const questions: PastQuestion[] = [];
  for (const { skill, version, ...question } of logged) {
    const multiplier = multipliers.get(`${skill}@${version}`) ?? (await multiplierOf(skill, version));
    multipliers.set(`${skill}@${version}`, multiplier);
    questions.push({ ...question, asked_at: new Date(question.asked_at).toISOString(), multiplier });
  }
  return questions;
}
