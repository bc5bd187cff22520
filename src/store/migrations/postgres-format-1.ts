// The parts of the migration from format 1 that only PostgreSQL needs.

const FORMAT_1_TABLES = `events, verdicts, jobs, subjects, callbacks, replies, reply_links, subscribers, effects, effect_history,
  attempts, job_keys, lingering_keys, put_off, job_counts, routes, duties, audit, audit_jobs, tokens, source_tallies,
  route_tallies, marks, alerts, notices, concerns, sessions, downloads, notes, hints, loose_snapshots, journal_entries,
  journal_notes`;

/**
 * Waits for the writes that a node of format 1 has under way, so that all it has acknowledged is copied. Such a node
 * takes its tables in another order. If the server ends this side of a deadlock, the locks are asked for again.
 */
export const LOCK_TABLES = `
do $$ begin
  loop
    begin
      lock table ${FORMAT_1_TABLES};
      return;
    exception when deadlock_detected then null;
    end;
  end loop;
end $$`;

/** A node of format 1 begins each transaction with `begin_write`, so without that it can store and claim nothing. */
export const DROP_RULES = `
drop trigger pass_turn on jobs;
drop trigger count_new_jobs on jobs;
drop trigger count_changed_jobs on jobs;
drop function pass_turn, count_jobs, begin_write, announce, commit_batch, accept, save_progress, add_job,
  add_for_subject, insert_job, supersede, is_untried, settle, renew, claim_route, sweep, recover_lost, follow_up,
  start_ready, first_start_at, counted_day, budget_left, opens_at, allowance, after_starts`;

/** Makes each integer a bigint, and each text compare as bytes. Naming a column that is so already would rebuild its indexes. */
export const CONVERT_COLUMNS = `
do $$
declare
  statement text;
begin
  for statement in
    select format('alter table %s %s', attrelid::regclass, string_agg(format('alter %I type %s', attname,
      case atttypid when 'text'::regtype then 'text collate "C"' else 'bigint' end), ', '))
    from pg_attribute
    where attrelid = any ('{${FORMAT_1_TABLES}}'::regclass[]) and attrelid <> 'jobs'::regclass and attnum > 0
      and (atttypid = 'integer'::regtype or atttypid = 'text'::regtype and attcollation <> '"C"'::regcollation)
    group by attrelid
  loop
    execute statement;
  end loop;
end $$`;

/** The sequences may be ahead of the rows, and no number is to be given twice. That of jobs goes with its table. */
export const TAKE_OVER_SEQUENCES = `
update queue_head set
  last_event = greatest(last_event, (select last_value from events_seq_seq where is_called)),
  last_job = greatest(last_job, (select last_value from jobs_id_seq where is_called));
alter table events alter seq drop identity`;
