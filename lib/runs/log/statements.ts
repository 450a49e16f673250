import { EVENTS_JSON } from './rows';

// Every statement and transaction locks a conversation before any of its runs.

const EVENT_COLUMNS = 'run_id text, seq int, type text, at timestamptz, envelope json, payload json';

/**
 * Creates runs, each with its first event. $1 is the runs, $2 their events, and $3 the instance, which takes a run
 * at once if its conversation is idle. A run for a conversation that is not the caller's returns no row.
 */
export const CREATE_RUNS = `
with input as (
  select * from json_to_recordset($1::text::json) as input(id text, conversation_id text, is_first boolean, owner text,
    channel text, skill text, skill_version text, idempotency_key text, request_hash text, message text, at timestamptz)
), conversation as (
  insert into conversations as c (id, owner, channel, turns, busy)
  select conversation_id, owner, channel, 1, 1 from input
  where is_first or (select true from conversations where id = input.conversation_id) order by conversation_id
  on conflict (id) do update set turns = c.turns + 1, busy = c.busy + 1, updated_at = now()
  where c.owner = excluded.owner and c.erased_at is null
  returning id, turns, busy, silenced
), run as (
  insert into runs (id, conversation_id, turn, owner, channel, skill, skill_version, idempotency_key, request_hash,
    message, created_at, status, seq, due, held_by)
  select i.id, c.id, c.turns, i.owner, i.channel, i.skill, i.skill_version, i.idempotency_key, i.request_hash,
    i.message, i.at, 'created', 1 + c.silenced::int, true, case when c.busy = 1 then $3::text end
  from input i join conversation c on c.id = i.conversation_id
  returning id, turn, seq, held_by, created_at
), event as (
  insert into events (run_id, seq, type, at, envelope, payload)
  select e.* from json_to_recordset($2::text::json) as e(${EVENT_COLUMNS}) join run on run.id = e.run_id
  union all select id, 2, 'agent.silenced', created_at, '{}', '{}' from run where seq = 2
)
select id, turn, seq, held_by is not null as held from run`;

export const CREATE_CHILD = `
with parent as (
  select * from runs where id = $1 and epoch = $2 and seq = $3 for no key update
), child as (
  insert into runs (id, conversation_id, turn, parent_id, owner, channel, skill, skill_version, message, status, seq, due)
  select $4, conversation_id, turn, id, owner, channel, $5, $6, $7, 'created', 1, false from parent
  returning id
), event as (
  insert into events (run_id, seq, type, at, envelope, payload)
  select e.* from json_to_recordset($8::text::json) as e(${EVENT_COLUMNS}), child
)
select id from child`;

export const CLAIM_CHILD = `
with parent as (select id from runs where id = $1 and epoch = $2 and seq = $3 for no key update)
update runs set epoch = epoch + 1 from parent where runs.id = $4 returning epoch`;

const APPROVAL_WRITES = `, requested as (
  insert into approvals (id, run_id, conversation_id, tool_call_id, tool, arguments, digest, reason, created_at, expires_at)
  select a.id, a.run_id, run.conversation_id, a.tool_call_id, a.tool, a.arguments, a.digest, a.reason, a.at, a.expires_at
  from json_to_recordset($4::text::json) as a(id text, run_id text, tool_call_id text, tool text, arguments json,
    digest text, reason text, at timestamptz, expires_at timestamptz) join run on run.id = a.run_id
), closed as (
  update approvals set status = a.status, decided_by = a.decided_by, note = a.note, decided_at = a.at
  from json_to_recordset($5::text::json) as a(id text, run_id text, status text, decided_by text, note text,
    at timestamptz) join run on run.id = a.run_id
  where approvals.id = a.id and approvals.decided_at is null
)`;

/**
 * Appends to runs, with the rows that derive from the events. A run whose last event or epoch is not the expected
 * one is left alone and returns no row. A run that becomes due is taken by the instance $3 if its conversation is idle.
 */
const append = (more: string) => `
with input as (
  select * from json_to_recordset($1::text::json) as input(id text, conversation_id text, after int, epoch int, seq int,
    status text, due boolean, stop_reason text, kind text, needs_human boolean, finished_at timestamptz,
    input_tokens int, output_tokens int, cost_usd float8, was_due boolean)
  order by conversation_id
), locked as materialized (
  select input.*, case when due <> was_due then
    (select busy from conversations where id = input.conversation_id for no key update) end as busy
  from input
), run as (
  update runs r set seq = i.seq, status = i.status, due = i.due, stop_reason = i.stop_reason, kind = i.kind,
    needs_human = i.needs_human, finished_at = i.finished_at, input_tokens = i.input_tokens,
    output_tokens = i.output_tokens, cost_usd = i.cost_usd,
    held_by = case when i.due and i.was_due then r.held_by when i.due and i.busy = 0 then $3::text end,
    epoch = r.epoch + (i.due and not i.was_due)::int
  from locked i where r.id = i.id and r.seq = i.after and r.epoch = coalesce(i.epoch, r.epoch)
  returning r.id, r.conversation_id, r.epoch, r.held_by, i.busy + i.due::int - i.was_due::int as busy
), conversation as (
  update conversations c set busy = run.busy from run where c.id = run.conversation_id and run.busy is not null
), draft as (
  delete from drafts using run where drafts.run_id = run.id and run.held_by is null
), event as (
  insert into events (run_id, seq, type, at, envelope, payload)
  select e.* from json_to_recordset($2::text::json) as e(${EVENT_COLUMNS}) join run on run.id = e.run_id
)${more}
select id, epoch, held_by is not null as held, busy from run`;

export const APPEND = append('');
export const APPEND_WITH_APPROVALS = append(APPROVAL_WRITES);

const runsWhere = (condition: string, eventCondition = 'true') => `
select r.id, r.conversation_id, r.parent_id, r.owner, r.channel, r.turn, r.epoch, r.due,
  (select ${EVENTS_JSON} from events e where e.run_id = r.id and ${eventCondition}) as events
from runs r where ${condition} order by r.turn, r.parent_id is not null, r.created_at, r.id`;

export const READ_RUN = runsWhere('r.id = $1');
export const READ_UNFINISHED = runsWhere('r.conversation_id = $1 and r.finished_at is null');
export const READ_UNFINISHED_BESIDE_APPROVAL = runsWhere(
  'r.conversation_id = (select conversation_id from approvals where id = $1) and r.finished_at is null',
);
export const READ_CONVERSATION = runsWhere(
  'r.conversation_id = $1 and r.turn >= $2 and r.id <> $3',
  "e.type not in ('artifact.created', 'turn.completed', 'model.failed', 'hook.applied')",
);

export const READ_TAIL = `
select r.finished_at is not null as finished, (select text from drafts where run_id = r.id) as draft,
  (select ${EVENTS_JSON} from events e where e.run_id = r.id and e.seq > $2) as events
from runs r where r.id = $1`;

/** With the conversation locked: takes its next due run, unless a living instance has one. $3 takes back our own. */
export const CLAIM = `
update runs set held_by = $2, epoch = epoch + 1
from (select id, held_by from runs where conversation_id = $1 and due order by held_by is null, turn limit 1) as next
where runs.id = next.id
  and (next.held_by is null or next.held_by not in (select id from instances) or (next.held_by = $2 and $3))
returning runs.id, next.held_by is not null as crashed`;

/** The due runs that this instance holds, and those that no living instance holds. */
export const READ_DUE = `
select id, conversation_id, seq, epoch, coalesce(held_by = $1, false) as ours from runs r
where due and (held_by = $1 or not exists (
  select from runs held join instances on instances.id = held.held_by
  where held.conversation_id = r.conversation_id and held.due))`;
