SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
CREATE SCHEMA dumped_schema;


CREATE FUNCTION dumped_schema.accept(batch jsonb, bodies bytea, now bigint, OUT seqs bigint[], OUT firsts text[], OUT fates text[]) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  sequence regclass := 'events_seq_seq';
  job jsonb;
begin
  with input as materialized (
    select event.*, nextval(sequence) as seq, earlier.seq as earlier_seq, earlier.correlation_id as earlier_correlation
    from jsonb_to_recordset(batch->'events') as event (
      source text, "eventId" text, "idScope" text, "dedupeMs" bigint, type text, subject text, version text, actor text,
      "occurredAt" text, "correlationId" text, "contentType" text, headers text, queries text, start integer,
      length integer, file text)
    left join lateral (
      select seq, correlation_id from events
      where event_id = event."eventId" and duplicate_of is null and source = event.source
        and id_scope = event."idScope" and received_at > now - event."dedupeMs"
      limit 1
    ) earlier on true
  ), judged as (
    select *,
      nullif(coalesce(earlier_seq, first_value(seq) over twins), seq) as first_seq,
      coalesce(earlier_correlation, first_value("correlationId") over twins) as correlation_id
    from input
    window twins as (partition by "eventId" collate "C", source, "idScope", "dedupeMs" order by seq)
  ), stored as (
    insert into events
    select seq, source, "eventId", "idScope", type, subject, version, actor, "occurredAt", correlation_id, now,
      first_seq, "contentType", headers, queries, substring(bodies from start + 1 for length), file
    from judged
  )
  select array_agg(seq order by seq), array_agg(case when first_seq is not null then correlation_id end order by seq)
  into seqs, firsts from judged;

  if batch->'filtered' <> '[]' then
    insert into verdicts select seqs[event], route, 'filtered', detail
    from jsonb_to_recordset(batch->'filtered') as (event integer, route text, detail text) where firsts[event] is null;
  end if;
  if batch->'plainJobs' <> '[]' then
    insert into jobs (event_seq, route, state, reason, detail, idempotency_key, priority,
      created_at, updated_at, due_at, expires_at)
    select seqs[event], route, case when defect is null then 'queued' else 'dead-lettered' end,
      case when defect is not null then 'invalid' end, defect, "idempotencyKey", priority,
      now, now, now + "delayMs", now + "ttlMs"
    from jsonb_to_recordset(batch->'plainJobs') as (
      event integer, route text, defect text, "idempotencyKey" text, priority integer, "delayMs" bigint, "ttlMs" bigint)
    where firsts[event] is null;
  end if;
  for job in select jsonb_array_elements(batch->'gatedJobs') loop
    continue when firsts[(job->>'event')::integer] is not null;
    fates := array_append(fates, add_job(job, seqs[(job->>'event')::integer], batch->'rules', now));
  end loop;
end $$;


CREATE TABLE dumped_schema.jobs (
    id bigint NOT NULL,
    event_seq bigint NOT NULL,
    route text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    reason text,
    result text,
    detail text,
    key text COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    priority integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    due_at bigint,
    expires_at bigint,
    deadline_at bigint,
    lease_token text,
    lease_until bigint,
    requeued_from bigint,
    corrected_body bytea,
    lane text COLLATE pg_catalog."C",
    place bigint,
    blocked integer DEFAULT 0 NOT NULL,
    wait text,
    overtaken integer
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='50000', vacuum_index_cleanup='on');


CREATE FUNCTION dumped_schema.add_for_subject(job jsonb, seq bigint, replaced dumped_schema.jobs, rules jsonb, now bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
  job_route text := job->>'route';
  given jsonb := job->'subject';
  new_version text collate "C" := given->>'version';
  new_values jsonb := nullif(given->'values', 'null');
  loop_limit integer := (given#>>'{loop,limit}')::integer;
  memory subjects;
  debounced jobs;
  is_further boolean;
  recent bigint[];
  due bigint;
  fate text := 'filtered';
begin
  select * into memory from subjects where route = job_route and subject = given->>'subject';
  if left(new_version, 1) = left(memory.version, 1) and new_version < memory.version then
    insert into verdicts values (seq, job_route, 'filtered', rules->>'stale');
    return fate;
  end if;

  if now < memory.waiting_since + (given#>>'{debounce,maxWaitMs}')::bigint then
    select * into debounced from jobs where id = memory.job_id and is_untried(jobs);
  end if;
  is_further := debounced.id is null and replaced.id is null;
  recent := array(
    select made_at from unnest(translate(memory.job_times, '[]', '{}')::bigint[]) made_at
    where made_at > now - (given#>>'{loop,perMs}')::bigint);

  if job ? 'filtered' then
    insert into verdicts values (seq, job_route, 'filtered', job->>'filtered');
  elsif job->'defect' <> 'null' then
    fate := 'invalid';
    perform insert_job(job, seq, now, null, fate, job->>'defect');
  elsif memory.last_values::jsonb @> new_values then
    insert into verdicts values (seq, job_route, 'filtered', rules->>'unchanged');
  elsif is_further and cardinality(recent) >= loop_limit then
    fate := 'loop';
    perform insert_job(job, seq, now, null, fate, rules->>'loop');
  else
    fate := 'queued';
    if replaced.id is not null then perform supersede(replaced, rules->>'superseded', now); end if;
    if debounced.id <> coalesce(replaced.id, 0) then perform supersede(debounced, rules->>'debounced', now); end if;
    if debounced.id is null then memory.waiting_since := now; end if;
    due := greatest(now, memory.waiting_since + (job->>'delayMs')::bigint,
      least(now + (given#>>'{debounce,waitMs}')::bigint, memory.waiting_since + (given#>>'{debounce,maxWaitMs}')::bigint));
    if is_further and loop_limit is not null then recent := recent || now; end if;
    memory.job_times := to_json(recent);
    memory.job_id := insert_job(job, seq, now, nullif(due, now), null, null);
  end if;

  insert into subjects values (job_route, given->>'subject', coalesce(new_version, memory.version),
    coalesce((coalesce(memory.last_values::jsonb, '{}') || new_values)::text, memory.last_values),
    coalesce(memory.job_times, '[]'), memory.job_id, memory.waiting_since)
  on conflict (route, subject) do update set version = excluded.version, last_values = excluded.last_values,
    job_times = excluded.job_times, job_id = excluded.job_id, waiting_since = excluded.waiting_since;
  return fate;
end $$;


CREATE FUNCTION dumped_schema.add_job(job jsonb, seq bigint, rules jsonb, now bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
  held job_keys;
  holder jobs;
  replaced jobs;
begin
  select * into held from job_keys where route = job->>'route' and key = job#>>'{key,value}';
  if found then
    select * into holder from jobs where id = held.job_id;
    if (job#>'{key,replaces}')::boolean and is_untried(holder) then
      replaced := holder;
    elsif held.expires_at > now or holder.state in ('queued', 'processing', 'waiting', 'dead-lettered') then
      insert into verdicts values (seq, job->>'route', 'duplicate', rules->>'duplicateKey', held.job_id);
      return 'duplicate';
    end if;
  end if;

  if job ? 'subject' then return add_for_subject(job, seq, replaced, rules, now); end if;

  if replaced.id is not null then perform supersede(replaced, rules->>'superseded', now); end if;
  perform insert_job(job, seq, now, now + (job->>'delayMs')::bigint, null, null);
  return 'queued';
end $$;


CREATE TABLE dumped_schema.routes (
    name text NOT NULL COLLATE pg_catalog."C",
    next_start_at double precision,
    served_at bigint,
    paused_at bigint,
    paused_by text,
    pause_reason text,
    probe_at bigint,
    held_until bigint,
    budget_day integer,
    budget_used integer
);


CREATE FUNCTION dumped_schema.after_starts(before dumped_schema.routes, limits jsonb, started integer, rules jsonb, now bigint) RETURNS dumped_schema.routes
    LANGUAGE plpgsql
    AS $$
declare
  after routes := before;
  spacing double precision := limits->>'spacingMs';
begin
  if spacing is not null and (started > 0 or before.next_start_at > now + spacing) then
    after.next_start_at := first_start_at(before, limits, rules, now) + started * spacing;
  end if;
  if started > 0 and limits ? 'budget' then
    after.budget_used := (limits->'budget')::integer - budget_left(before, limits, rules, now) + started;
    after.budget_day := counted_day(before, rules, now);
  end if;
  if started > 0 and before.paused_at is not null then
    after.probe_at := now + least(
      greatest(now - before.paused_at, (rules#>'{probeGapMs,least}')::bigint), (rules#>'{probeGapMs,most}')::bigint);
  end if;
  if before.paused_at is null and budget_left(after, limits, rules, now) <= 0 then
    after.paused_at := now;
    after.paused_by := 'budget';
    after.pause_reason := rules->>'budget';
  end if;

  if after is distinct from before then
    after.name := limits->>'route';
    insert into routes select after.* on conflict (name) do update set next_start_at = after.next_start_at,
      paused_at = after.paused_at, paused_by = after.paused_by, pause_reason = after.pause_reason,
      probe_at = after.probe_at, budget_day = after.budget_day, budget_used = after.budget_used;
  end if;
  return after;
end $$;


CREATE FUNCTION dumped_schema.counted_day(throttle dumped_schema.routes, rules jsonb, now bigint) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN ((now / ((rules -> 'dayMs'::text))::bigint) + CASE WHEN ((throttle).budget_day = ((now / ((rules -> 'dayMs'::text))::bigint) + 1)) THEN 1 ELSE 0 END);


CREATE FUNCTION dumped_schema.budget_left(throttle dumped_schema.routes, limits jsonb, rules jsonb, now bigint) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN (((limits -> 'budget'::text))::integer - CASE WHEN ((throttle).budget_day = dumped_schema.counted_day(throttle, rules, now)) THEN (throttle).budget_used ELSE 0 END);


CREATE FUNCTION dumped_schema.first_start_at(throttle dumped_schema.routes, limits jsonb, rules jsonb, now bigint) RETURNS double precision
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN ((limits -> 'spacingMs'::text) <> 'null'::jsonb) THEN LEAST(GREATEST(COALESCE((throttle).next_start_at, (now)::double precision), ((now - ((rules -> 'catchUpMs'::text))::bigint))::double precision), ((now)::double precision + ((limits -> 'spacingMs'::text))::double precision)) ELSE NULL::double precision END;


CREATE FUNCTION dumped_schema.opens_at(throttle dumped_schema.routes, limits jsonb, rules jsonb, now bigint) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN ((throttle).paused_by IS DISTINCT FROM 'operator'::text) THEN GREATEST((0)::bigint, (throttle).probe_at, (throttle).held_until, (ceil(dumped_schema.first_start_at(throttle, limits, rules, now)))::bigint, CASE WHEN (dumped_schema.budget_left(throttle, limits, rules, now) <= 0) THEN ((dumped_schema.counted_day(throttle, rules, now) + 1) * ((rules -> 'dayMs'::text))::bigint) ELSE NULL::bigint END) ELSE NULL::bigint END;


CREATE FUNCTION dumped_schema.allowance(throttle dumped_schema.routes, limits jsonb, rules jsonb, now bigint) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (dumped_schema.opens_at(throttle, limits, rules, now) <= now) THEN LEAST(((floor((((now)::double precision - dumped_schema.first_start_at(throttle, limits, rules, now)) / ((limits ->> 'spacingMs'::text))::double precision)))::bigint + 1), (dumped_schema.budget_left(throttle, limits, rules, now))::bigint, (CASE WHEN ((throttle).paused_at IS NOT NULL) THEN 1 ELSE NULL::integer END)::bigint) ELSE (0)::bigint END;


CREATE FUNCTION dumped_schema.announce(routes jsonb) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'dumped_schema'
    AS $$
begin
  perform pg_notify(current_schema, route) from jsonb_array_elements_text(routes) route;
end $$;


CREATE FUNCTION dumped_schema.begin_write(names jsonb, test_time bigint) RETURNS bigint
    LANGUAGE plpgsql
    SET search_path TO 'dumped_schema'
    AS $$
declare
  lock_id bigint;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise 'a writer must see what was committed while it waited' using errcode = 'invalid_transaction_state';
  end if;
  if current_setting('synchronous_commit') = 'off' then perform set_config('synchronous_commit', 'on', true); end if;
  -- These two end the transaction of a node that stops talking or reading.
  perform set_config('idle_in_transaction_session_timeout', '3s', true), set_config('tcp_user_timeout', '3s', true);

  for lock_id in select hashtextextended(current_schema || '/' || name, 0) from jsonb_array_elements_text(names) name order by 1
  loop
    perform pg_advisory_xact_lock(lock_id);
  end loop;
  return coalesce(test_time, floor(extract(epoch from clock_timestamp()) * 1000));
end $$;


CREATE FUNCTION dumped_schema.claim_route(limits jsonb, request jsonb, rules jsonb, now bigint, asked bigint, new_seqs bigint[]) RETURNS json
    LANGUAGE plpgsql
    AS $$
declare
  route_name text := limits->>'route';
  throttle routes;
  paused boolean;
  outlook record;
  expired json;
  step record;
  handed tid[];
  handed_jobs json;
  wake_at bigint;
begin
  select * into throttle from routes where name = route_name;
  paused := throttle.paused_at is not null;
  for pass in 1..2 loop
    select
      coalesce((select count from job_counts where route = route_name and state = 'queued'), 0) as queued,
      coalesce((select count from job_counts where route = route_name and state = 'processing'), 0) as processing,
      coalesce((select count from job_counts where route = route_name and state = 'waiting'), 0) as waiting,
      (select due_at from jobs where route = route_name and state = 'queued' and due_at is not null
        order by due_at limit 1) as due_at,
      (select coalesce(deadline_at, expires_at) from jobs where route = route_name and state = 'queued' and coalesce(deadline_at, expires_at) is not null
  and (not paused or deadline_at is null) order by 1 limit 1) as ends_at
    into outlook;
    exit when pass = 2 or (least(outlook.due_at, outlook.ends_at) <= now) is not true;
    expired := sweep(route_name, paused, rules, now);
  end loop;
  wake_at := least(outlook.due_at, outlook.ends_at);

  if (request->'recover')::boolean and outlook.processing > 0 then
    step := recover_lost(route_name, request, rules, now, asked);
    handed := step.taken;
    wake_at := least(wake_at, step.more_at);
  end if;
  if outlook.waiting > 0 then
    step := follow_up(route_name, request, rules, now);
    handed := handed || step.taken;
    wake_at := least(wake_at, step.more_at);
  end if;
  step := start_ready(limits, request, throttle, case when outlook.ends_at <= now then 0
    else greatest(0, least((limits->'most')::integer,
      (limits->'concurrency')::integer - outlook.processing
        - case when limits->>'waitsAreFree' = 'true' then 0 else outlook.waiting end)) end, rules, now, new_seqs);
  handed := handed || step.taken;
  wake_at := least(wake_at, step.more_at);

  select json_agg(job order by priority desc, "jobId") into handed_jobs from (
    select id as "jobId", route, lease_token as token, attempts as attempt, priority, wait::json,
      case when state = 'waiting' then 'follow-up' when lease_token <> request->>'token' then 'recover'
        when paused then 'probe' else 'call' end as task,
      idempotency_key as "idempotencyKey", created_at as "createdAt", deadline_at - now as "untilDeadlineMs",
      case when event_seq = any (new_seqs) then to_json(event_seq) else (
        select row_to_json(event) from (
          select source, event_id as "eventId", correlation_id as "correlationId", type, subject, version, actor,
            occurred_at as "occurredAt", content_type as "contentType", headers, queries, file,
            case when lease_token = request->>'token' then encode(coalesce(corrected_body, body), 'base64') else '' end as body
          from events where seq = event_seq
        ) event
      ) end as event
    from jobs where jobs.ctid = any (handed)
  ) job;

  return json_build_object(
    'route', route_name, 'jobs', coalesce(handed_jobs, '[]'), 'expired', coalesce(expired, '[]'),
    'wakeInMs', case when wake_at is not null then greatest(0, wake_at - now) end,
    'backlog', outlook.queued - coalesce(cardinality(step.taken), 0));
end $$;


CREATE FUNCTION dumped_schema.commit_batch(batch jsonb, bodies bytea, test_time bigint) RETURNS json
    LANGUAGE plpgsql
    SET search_path TO 'dumped_schema'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    AS $$
declare
  asked bigint := coalesce(test_time, floor(extract(epoch from statement_timestamp()) * 1000));
  now bigint := begin_write(batch->'locks', test_time);
  settlements json := '[]';
  renewals json := '[]';
  seqs bigint[] := '{}';
  firsts text[] := '{}';
  fates text[];
  claims json[] := '{}';
  request jsonb;
  limits jsonb;
begin
  if batch->'settlements' <> '[]' then settlements := settle(batch->'settlements', now); end if;
  if batch->'renewals' <> '[]' then
    select json_agg(renew(renewal, now)) into renewals from jsonb_array_elements(batch->'renewals') renewal;
  end if;
  if batch->'events' <> '[]' then select * into seqs, firsts, fates from accept(batch, bodies, now); end if;
  if batch->'progress' <> '[]' then
    perform save_progress(progress, seqs) from jsonb_array_elements(batch->'progress') progress;
  end if;
  for request in select jsonb_array_elements(batch->'claims') loop
    for limits in select jsonb_array_elements(request->'routes') loop
      claims := claims || claim_route(limits, request, batch->'rules', now, asked, seqs);
    end loop;
  end loop;
  if batch->'unclaimed' <> '[]' then perform announce(batch->'unclaimed'); end if;
  return json_build_object(
    'settlements', settlements, 'renewals', renewals,
    'seqs', seqs, 'firsts', firsts, 'fates', coalesce(fates, '{}'), 'claims', claims);
end $$;


CREATE FUNCTION dumped_schema.count_jobs() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'dumped_schema'
    AS $$
begin
  if tg_op = 'INSERT' then
    insert into job_counts select route, state, count(*) from new_jobs group by route, state
    on conflict (route, state) do update set count = job_counts.count + excluded.count;
  else
    insert into job_counts select route, state, sum(change)
    from (select route, state, 1 as change from new_jobs union all select route, state, -1 from old_jobs) changes
    group by route, state having sum(change) <> 0
    on conflict (route, state) do update set count = job_counts.count + excluded.count;
  end if;
  return null;
end $$;


CREATE FUNCTION dumped_schema.follow_up(route_name text, request jsonb, rules jsonb, now bigint, OUT taken tid[], OUT more_at bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  leased_until bigint := now + (request->'leaseMs')::bigint;
begin
  with due as (
    update jobs set lease_token = request->>'token', lease_until = leased_until, due_at = leased_until
    where ctid = any (array(
  select tid from (select tid, sum(size) over (rows unbounded preceding) - size as bytes_before from (
      select ctid as tid, coalesce(octet_length(corrected_body), (select octet_length(body) from events where seq = event_seq)) as size from jobs
      where route = route_name and state = 'waiting' and due_at <= now order by due_at) rows) sized
  where bytes_before < (rules->'claimBytes')::bigint))
    returning ctid
  )
  select array_agg(ctid) into taken from due;
  select due_at into more_at from jobs where route = route_name and state = 'waiting' order by due_at limit 1;
end $$;


CREATE FUNCTION dumped_schema.insert_job(job jsonb, seq bigint, now bigint, due bigint, ended_for text, why text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
declare
  job_key text := job#>>'{key,value}';
  job_lane text := case when (job#>'{subject,ordered}')::boolean then job#>>'{subject,subject}' end;
  made bigint;
begin
  insert into jobs (event_seq, route, state, reason, detail, key, idempotency_key, priority,
    created_at, updated_at, due_at, expires_at, lane, blocked)
  values (seq, job->>'route', case when ended_for is null then 'queued' else 'dead-lettered' end, ended_for, why,
    job_key, job->>'idempotencyKey', (job->>'priority')::integer,
    now, now, due, now + (job->>'ttlMs')::bigint, job_lane, (job_lane is not null)::integer)
  returning id into made;
  if job_key is not null then
    insert into job_keys values (job->>'route', job_key, made, now + (job#>>'{key,keepMs}')::bigint)
    on conflict (route, key) do update set job_id = excluded.job_id, expires_at = excluded.expires_at;
  end if;
  return made;
end $$;


CREATE FUNCTION dumped_schema.is_untried(job dumped_schema.jobs) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN COALESCE((((job).state = 'queued'::text) AND ((job).attempts = 0) AND ((job).requeued_from IS NULL)), false);


CREATE FUNCTION dumped_schema.pass_turn() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'dumped_schema'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    AS $$
declare
  active jobs;
  following jobs;
begin
  select * into following from jobs where route = new.route and lane = new.lane and lane is not null
  and (state in ('queued', 'processing', 'waiting') or state = 'dead-lettered' and reason = 'outcome-unknown') and blocked = 1
  order by coalesce(place, id) limit 1;
  if not found then return null; end if;

  select * into active from jobs where route = new.route and lane = new.lane and lane is not null
  and (state in ('queued', 'processing', 'waiting') or state = 'dead-lettered' and reason = 'outcome-unknown') and blocked = 0
  order by coalesce(place, id) limit 1;
  if found then
    if active.state <> 'queued' or active.attempts > 0
      or coalesce(active.place, active.id) < coalesce(following.place, following.id)
    then
      return null;
    end if;
    update jobs set blocked = 1 where id = active.id;
  end if;
  update jobs set blocked = 0 where id = following.id;
  return null;
end $$;


CREATE FUNCTION dumped_schema.recover_lost(route_name text, request jsonb, rules jsonb, now bigint, asked bigint, OUT taken tid[], OUT more_at bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  held bigint[] := translate(request->>'held', '[]', '{}');
  leased_until bigint := now + (request->'leaseMs')::bigint;
begin
  select min(lease_until) into more_at from jobs where route = route_name and state = 'processing' and id <> all (held);
  if more_at > leased_until then
    -- The clock was set back. Left as they are, these leases would last until it had caught up.
    update jobs set lease_until = leased_until
    where route = route_name and state = 'processing' and lease_until > leased_until;
    more_at := leased_until;
  elsif more_at <= asked then
    with lost as (
      update jobs set lease_token = (request->>'token') || (rules->>'recovered'), lease_until = leased_until
      where route = route_name and state = 'processing' and id <> all (held) and lease_until <= asked
      returning ctid
    )
    select array_agg(ctid) into taken from lost;
  end if;
end $$;


CREATE FUNCTION dumped_schema.renew(renewal jsonb, now bigint) RETURNS json
    LANGUAGE plpgsql
    AS $$
declare
  held json;
begin
  with renewed as (
    update jobs set lease_until = now + (renewal->'leaseMs')::bigint,
      due_at = case when state = 'waiting' then now + (renewal->'leaseMs')::bigint end
    where ctid = any (array(
      select (select ctid from jobs where id = lease."jobId" and lease_token = lease.token)
      from jsonb_to_recordset(renewal->'leases') as lease ("jobId" bigint, token text)))
    returning id
  )
  select coalesce(json_agg(id), '[]') into held from renewed;
  return held;
end $$;


CREATE FUNCTION dumped_schema.save_progress(progress jsonb, seqs bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  start integer := (progress->>'offset')::integer + 1;
  note record;
begin
  -- The lock keeps the next holder from reading the notes before this commit has ended.
  perform from duties where name = progress->>'duty' and holder = progress->>'holder' for share;
  if not found then raise 'Another turn at watching has begun.'; end if;

  for note in select * from jsonb_to_recordset(progress->'notes') as (kind text, key text, value text, awaits integer[])
  loop
    if note.value is null then
      delete from notes where source = progress->>'source' and kind = note.kind and key = note.key;
    else
      insert into notes
      values (progress->>'source', note.kind, note.key, note.value, seqs[start + note.awaits[1]], seqs[start + note.awaits[2]])
      on conflict (source, kind, key) do update
      set value = excluded.value, first_seq = excluded.first_seq, last_seq = excluded.last_seq;
    end if;
  end loop;
  delete from loose_snapshots where id = any (array(select jsonb_array_elements_text(progress->'snapshots')));
end $$;


CREATE FUNCTION dumped_schema.settle(settlements jsonb, now bigint) RETURNS json
    LANGUAGE plpgsql
    AS $$
declare
  results json;
begin
  with input as materialized (
    select settlement.*, job.*
    from jsonb_to_recordset(settlements) as settlement (
      "jobId" bigint, token text, kind text, detail text, status integer, "runId" text, excerpt text,
      state text, reason text, result text, "delayMs" bigint, wait text, refund integer, reply jsonb)
    left join lateral (
      select ctid as tid, attempts, updated_at from jobs
      where id = settlement."jobId" and lease_token = settlement.token limit 1
    ) job on true
  ), logged as (
    insert into attempts select "jobId", attempts, updated_at, now, kind, detail, status, "runId", excerpt
    from input where tid is not null and refund = 0
    on conflict (job_id, number) do update set ended_at = now, outcome = excluded.outcome, detail = excluded.detail,
      status = coalesce(excluded.status, attempts.status), run_id = coalesce(excluded.run_id, attempts.run_id),
      excerpt = coalesce(excluded.excerpt, attempts.excerpt)
  ), kept as (
    insert into replies select "jobId", (reply->'status')::integer, reply->>'contentType', decode(reply->>'body', 'base64')
    from input where tid is not null and reply is not null
    on conflict (job_id) do update set status = excluded.status, content_type = excluded.content_type, body = excluded.body
  ), changed as (
    update jobs set state = input.state, reason = input.reason, result = input.result, detail = input.detail,
      updated_at = now, due_at = now + "delayMs", wait = input.wait, lease_token = null, lease_until = null,
      attempts = jobs.attempts - refund, deadline_at = case when jobs.attempts > refund then deadline_at end
    from input where jobs.ctid = input.tid
  )
  select json_agg(case when tid is null then 'lease-lost' else 'settled' end) into results from input;
  return results;
end $$;


CREATE FUNCTION dumped_schema.start_ready(limits jsonb, request jsonb, throttle dumped_schema.routes, free bigint, rules jsonb, now bigint, new_seqs bigint[], OUT taken tid[], OUT more_at bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  route_name text := limits->>'route';
  allowed bigint := least(free, allowance(throttle, limits, rules, now));
  ready tid[] := '{}';
begin
  if allowed > 0 and throttle.paused_at is null then
    ready := array(
  select tid from (select tid, sum(size) over (rows unbounded preceding) - size as bytes_before from (
      select ctid as tid, case when event_seq = any (new_seqs) then 0 else coalesce(octet_length(corrected_body), (select octet_length(body) from events where seq = event_seq)) end as size
      from jobs where route = route_name and state = 'queued' and due_at is null and blocked = 0
  order by priority desc, id limit allowed for update skip locked) rows) sized
  where bytes_before < (rules->'claimBytes')::bigint);
  elsif allowed > 0 then
    select coalesce((array_agg(ctid order by updated_at, id))[1:1], '{}') into ready
    from (select ctid, updated_at, id from jobs where route = route_name and state = 'queued' and due_at is null and blocked = 0
  order by priority desc, id limit (rules->'probeChoice')::integer) choice;
  end if;

  if ready <> '{}' then
    with begun as (
      update jobs set state = 'processing', attempts = attempts + 1, updated_at = now, lease_token = request->>'token',
        lease_until = now + (request->'leaseMs')::bigint,
        deadline_at = coalesce(deadline_at, now + (limits->'deadlineMs')::bigint)
      where ctid = any (ready)
      returning ctid
    )
    select array_agg(ctid) into taken from begun;
  end if;

  throttle := after_starts(throttle, limits, cardinality(ready), rules, now);
  if cardinality(ready) < free and (select id from jobs where route = route_name and state = 'queued' and due_at is null and blocked = 0
  order by priority desc, id limit 1) is not null then
    more_at := opens_at(throttle, limits, rules, now);
  end if;
end $$;


CREATE FUNCTION dumped_schema.supersede(job dumped_schema.jobs, why text, now bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  delete from job_keys where route = job.route and key = job.key;
  update jobs set state = 'superseded', detail = why, updated_at = now, due_at = null where id = job.id;
end $$;


CREATE FUNCTION dumped_schema.sweep(route_name text, paused boolean, rules jsonb, now bigint) RETURNS json
    LANGUAGE plpgsql
    AS $$
declare
  expired json;
begin
  with ended as (
    update jobs set state = 'dead-lettered', updated_at = now, due_at = null,
      reason = case when deadline_at is null then 'expired' else 'deadline' end,
      detail = case when deadline_at is null then rules->>'expired' else (rules->>'deadline') || detail end
    where ctid = any (array(
      select ctid from jobs where route = route_name and state = 'queued' and coalesce(deadline_at, expires_at) is not null
  and (not paused or deadline_at is null) and coalesce(deadline_at, expires_at) <= now
      order by coalesce(deadline_at, expires_at) limit (rules->'sweepBatch')::integer))
    returning id as "jobId", reason
  )
  select json_agg(ended) into expired from ended;

  update jobs set due_at = null where ctid = any (array(
    select ctid from jobs where route = route_name and state = 'queued' and due_at <= now
    order by due_at limit (rules->'sweepBatch')::integer));
  return expired;
end $$;


CREATE TABLE dumped_schema.alerts (
    id bigint NOT NULL,
    key text NOT NULL,
    content text NOT NULL,
    fired_at bigint NOT NULL,
    cleared_at bigint,
    cleared_because text,
    acknowledged_at bigint,
    acknowledged_by text
);


ALTER TABLE dumped_schema.alerts ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dumped_schema.alerts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE dumped_schema.attempts (
    job_id bigint NOT NULL,
    number integer NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint NOT NULL,
    outcome text NOT NULL,
    detail text NOT NULL,
    status integer,
    run_id text,
    excerpt text
);


CREATE TABLE dumped_schema.audit (
    id bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    reason text NOT NULL,
    selection text NOT NULL,
    count integer NOT NULL,
    skipped integer NOT NULL,
    request_id text,
    request_digest text NOT NULL,
    repeat_of bigint
);


ALTER TABLE dumped_schema.audit ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dumped_schema.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE dumped_schema.audit_jobs (
    audit_id bigint NOT NULL,
    job_id bigint NOT NULL,
    skipped_because text,
    new_job_id bigint,
    correlation_id text
);


CREATE TABLE dumped_schema.callbacks (
    hash text NOT NULL COLLATE pg_catalog."C",
    job_id bigint NOT NULL,
    attempt integer NOT NULL,
    report_digest text
);


CREATE TABLE dumped_schema.concerns (
    key text NOT NULL,
    content text NOT NULL,
    held_until bigint NOT NULL
);


CREATE TABLE dumped_schema.downloads (
    hash text NOT NULL COLLATE pg_catalog."C",
    job_id bigint NOT NULL,
    snapshot_id text NOT NULL,
    expires_at bigint NOT NULL
);


CREATE TABLE dumped_schema.duties (
    name text NOT NULL COLLATE pg_catalog."C",
    holder text NOT NULL,
    held_until bigint NOT NULL
);


CREATE TABLE dumped_schema.effect_history (
    id bigint NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    action text NOT NULL,
    owner text NOT NULL,
    actor text NOT NULL,
    detail text
);


ALTER TABLE dumped_schema.effect_history ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dumped_schema.effect_history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE dumped_schema.effects (
    id bigint NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    owner text NOT NULL,
    result text,
    claimed_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    updated_at bigint NOT NULL
);


ALTER TABLE dumped_schema.effects ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dumped_schema.effects_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE dumped_schema.events (
    seq bigint NOT NULL,
    source text NOT NULL,
    event_id text NOT NULL COLLATE pg_catalog."C",
    id_scope text NOT NULL,
    type text,
    subject text COLLATE pg_catalog."C",
    version text,
    actor text,
    occurred_at text,
    correlation_id text NOT NULL COLLATE pg_catalog."C",
    received_at bigint NOT NULL,
    duplicate_of bigint,
    content_type text,
    headers text NOT NULL,
    queries text NOT NULL,
    body bytea NOT NULL,
    file text,
    payload_gone text,
    payload_gone_at bigint
);


ALTER TABLE dumped_schema.events ALTER COLUMN seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dumped_schema.events_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE dumped_schema.hints (
    source text NOT NULL COLLATE pg_catalog."C",
    hint text NOT NULL COLLATE pg_catalog."C"
);


CREATE TABLE dumped_schema.job_counts (
    route text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL
);


CREATE TABLE dumped_schema.job_keys (
    route text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    job_id bigint NOT NULL,
    expires_at bigint NOT NULL
);


ALTER TABLE dumped_schema.jobs ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dumped_schema.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE dumped_schema.journal_entries (
    event_seq bigint NOT NULL,
    route text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    body bytea NOT NULL
);


CREATE TABLE dumped_schema.journal_notes (
    event_seq bigint NOT NULL,
    route text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    body bytea NOT NULL
);


CREATE TABLE dumped_schema.lingering_keys (
    expires_at bigint NOT NULL,
    route text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C"
);


CREATE TABLE dumped_schema.loose_snapshots (
    id text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL,
    due_at bigint NOT NULL
);


CREATE TABLE dumped_schema.marks (
    name text NOT NULL COLLATE pg_catalog."C",
    value bigint NOT NULL
);


CREATE TABLE dumped_schema.notes (
    source text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL,
    first_seq bigint,
    last_seq bigint
);


CREATE TABLE dumped_schema.notices (
    id bigint NOT NULL,
    uuid text NOT NULL,
    alert_id bigint NOT NULL,
    channel text NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    attempts bigint NOT NULL,
    error text,
    created_at bigint NOT NULL,
    due_at bigint,
    failed_at bigint,
    ended_at bigint
);


ALTER TABLE dumped_schema.notices ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dumped_schema.notices_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE dumped_schema.onceflow_format (
    format integer
);


CREATE TABLE dumped_schema.put_off (
    walk text NOT NULL COLLATE pg_catalog."C",
    since bigint NOT NULL,
    id bigint NOT NULL
);


CREATE TABLE dumped_schema.replies (
    job_id bigint NOT NULL,
    status integer NOT NULL,
    content_type text,
    body bytea NOT NULL
);


CREATE TABLE dumped_schema.reply_links (
    hash text NOT NULL COLLATE pg_catalog."C",
    event_seq bigint NOT NULL,
    route text NOT NULL
);


CREATE TABLE dumped_schema.route_tallies (
    step bigint NOT NULL,
    at bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    jobs bigint NOT NULL,
    filtered bigint NOT NULL,
    duplicates bigint NOT NULL,
    attempts bigint NOT NULL,
    retries bigint NOT NULL,
    failures bigint NOT NULL,
    throttled bigint NOT NULL,
    completed bigint NOT NULL,
    dead_lettered bigint NOT NULL,
    loops bigint NOT NULL,
    starts bigint NOT NULL,
    delay_ms bigint NOT NULL,
    max_delay_ms bigint NOT NULL,
    max_backlog bigint NOT NULL
);


CREATE TABLE dumped_schema.sessions (
    hash text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    actor text NOT NULL,
    token_hash text,
    roles text NOT NULL,
    expires_at bigint NOT NULL
);


CREATE TABLE dumped_schema.source_tallies (
    step bigint NOT NULL,
    at bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    accepted bigint NOT NULL,
    duplicates bigint NOT NULL,
    refused bigint NOT NULL
);


CREATE TABLE dumped_schema.subjects (
    route text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    version text COLLATE pg_catalog."C",
    last_values text,
    job_times text NOT NULL,
    job_id bigint,
    waiting_since bigint
);


CREATE TABLE dumped_schema.subscribers (
    route text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL,
    url text NOT NULL,
    actor text NOT NULL,
    since bigint NOT NULL
);


CREATE TABLE dumped_schema.tokens (
    name text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL,
    scopes text NOT NULL,
    created_at bigint NOT NULL,
    revoked_at bigint
);


CREATE TABLE dumped_schema.verdicts (
    event_seq bigint NOT NULL,
    route text NOT NULL COLLATE pg_catalog."C",
    verdict text NOT NULL,
    detail text NOT NULL,
    job_id bigint
);


INSERT INTO dumped_schema.alerts VALUES (1, 'parked/dead-letters//erp/rejected', '{"rule":"parked","type":"dead-letters","source":null,"route":"erp","summary":"erp has a new dead letter, and 2 in all with the reason rejected.","facts":{"stage":"delivery","since":1775865660100,"jobId":8,"eventSeq":9,"runId":null,"retries":0,"error":"The target answered 400 Bad Request.","reason":"rejected","queue":{"queued":0,"underWay":0,"deadLetters":2}},"path":"/dead-letters?route=erp&reason=rejected","needsAction":true,"owner":null,"respondWithinMs":3600000}', 1775865663040, NULL, NULL, NULL, NULL);


INSERT INTO dumped_schema.attempts VALUES (2, 1, 1767225600000, 1767225600000, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (3, 1, 1775865600000, 1775865600000, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (4, 1, 1775865660100, 1775865660100, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (5, 1, 1775865660100, 1775865660100, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (6, 1, 1775865660100, 1775865660100, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (7, 1, 1775865660100, 1775865660100, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (8, 1, 1775865660100, 1775865660100, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (9, 1, 1775865663220, 1775865663220, 'pending', 'A consumer has received it, and holds its lock.', NULL, NULL, NULL);
INSERT INTO dumped_schema.attempts VALUES (11, 1, 1775865663220, 1775865663220, 'transient', 'The target answered 500 Internal Server Error.', 500, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (14, 1, 1775865663220, 1775865663220, 'pending', 'The run sleeps until 2026-04-11T01:01:03.220Z.', NULL, '04e1d17c-df31-4632-a26a-0bb16dff16c8', NULL);
INSERT INTO dumped_schema.attempts VALUES (15, 1, 1775865663220, 1775865663220, 'pending', 'The target answered 202 Accepted, and is to call back when the work ends.', 202, NULL, '{"voucher":"V-1 ü"}');
INSERT INTO dumped_schema.attempts VALUES (16, 1, 1775865663220, 1775865663220, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}');


INSERT INTO dumped_schema.audit VALUES (1, 1775865660100, 'admin', 'reprocess', 'For the record', '{"ids":[4]}', 1, 0, NULL, '1585b4cf2e1ea9132a8075dc8964c102483ca55d51cf2e0ab45b5522de372867', NULL);
INSERT INTO dumped_schema.audit VALUES (2, 1775865660100, 'admin', 'discard', 'For the record', '{"ids":[6]}', 1, 0, NULL, '5c4f655a84477b6ae820d0355680889dd00c2d0ef3fa68b22081a61706fcdcca', NULL);
INSERT INTO dumped_schema.audit VALUES (3, 1775865660100, 'admin', 'confirm', 'For the record', '{"ids":[7]}', 1, 0, NULL, '8660e0a1258d9796d959f0f02bc27d174484f66dba77bb746ebc0882a57fa758', NULL);
INSERT INTO dumped_schema.audit VALUES (4, 1775865663060, 'admin', 'subscribe', '', '{"route":"pushed"}', 1, 0, NULL, '', NULL);
INSERT INTO dumped_schema.audit VALUES (5, 1775865663060, 'admin', 'create-token', '', '{"token":"reader","scopes":"read"}', 1, 0, NULL, '', NULL);
INSERT INTO dumped_schema.audit VALUES (6, 1775865663060, 'reader', 'sign-in', '', '{"via":"token","address":"127.0.0.1"}', 1, 0, NULL, '', NULL);
INSERT INTO dumped_schema.audit VALUES (7, 1775865663220, 'admin', 'pause', 'For the record', '{"route":"paused"}', 1, 0, NULL, '', NULL);


INSERT INTO dumped_schema.audit_jobs VALUES (1, 4, NULL, 5, NULL);
INSERT INTO dumped_schema.audit_jobs VALUES (2, 6, NULL, NULL, NULL);
INSERT INTO dumped_schema.audit_jobs VALUES (3, 7, NULL, NULL, NULL);


INSERT INTO dumped_schema.callbacks VALUES ('lock:a921418a4b4720d2805427bed951ed006be75063f7f61eb648f1bf929f11da3b', 9, 1, NULL);
INSERT INTO dumped_schema.callbacks VALUES ('ba9eea4ca1697b33492b1317c8b26215335d4af2aa49c87c21872f61aa450fb9', 15, 1, NULL);


INSERT INTO dumped_schema.concerns VALUES ('["source","unmounted",null,"failing"]', '{"kind":"source","source":"unmounted","id":"failing","needsAction":true,"text":"unmounted: The folder /srv/onceflow/unmounted cannot be read: no such file or directory. Create it or mount it, and let Onceflow''s user read it. It is tried again by itself.","since":1767225600000}', 1775865673020);


INSERT INTO dumped_schema.downloads VALUES ('c1e1c69f26a7a2521ab9f5fa5342b8ac0817ba61e3e368acf726016ebe034bcc', 9, '21c9bb83-fb96-481d-9af9-a6bcc734d21e', 1775869263220);


INSERT INTO dumped_schema.duties VALUES ('backlogs', '8bf1cdaa-ac49-4379-b302-956bd1edf661', 1775865700020);
INSERT INTO dumped_schema.duties VALUES ('retention', '63b61116-99a9-4096-b853-9ee70f52ecf4', 1775865780020);
INSERT INTO dumped_schema.duties VALUES ('snapshots', '05f22794-c688-4055-b67f-167e72408463', 1775865780020);
INSERT INTO dumped_schema.duties VALUES ('removed-routes', 'd40e6ca6-3866-4d5d-b712-0a8af9ce0501', 1775865690020);
INSERT INTO dumped_schema.duties VALUES ('watch/unmounted', '162e3dd8-a700-4e64-b050-d0c0f681e0e8', 1775865662020);
INSERT INTO dumped_schema.duties VALUES ('alerts', '84f995fd-8e30-405c-a313-82447fc9d1d8', 1775865669040);
INSERT INTO dumped_schema.duties VALUES ('watch/inbox', '83d876b5-507f-4781-a296-46df45cfd0c5', 1775865674020);


INSERT INTO dumped_schema.effect_history VALUES (1, 'mail', 'sent', 1775865663060, 'claimed', 'run-1', 'admin', NULL);
INSERT INTO dumped_schema.effect_history VALUES (2, 'mail', 'failed', 1775865663060, 'claimed', 'run-1', 'admin', NULL);
INSERT INTO dumped_schema.effect_history VALUES (3, 'mail', 'begun', 1775865663060, 'claimed', 'run-1', 'admin', NULL);
INSERT INTO dumped_schema.effect_history VALUES (4, 'mail', 'sent', 1775865663060, 'completed', 'run-1', 'admin', NULL);
INSERT INTO dumped_schema.effect_history VALUES (5, 'mail', 'failed', 1775865663060, 'failed', 'run-1', 'admin', NULL);
INSERT INTO dumped_schema.effect_history VALUES (6, 'flow:runs', '04e1d17c-df31-4632-a26a-0bb16dff16c8/Reserve', 1775865663220, 'claimed', '04e1d17c-df31-4632-a26a-0bb16dff16c8', 'route runs', NULL);
INSERT INTO dumped_schema.effect_history VALUES (7, 'flow:runs', '04e1d17c-df31-4632-a26a-0bb16dff16c8/Reserve', 1775865663220, 'completed', '04e1d17c-df31-4632-a26a-0bb16dff16c8', 'route runs', NULL);


INSERT INTO dumped_schema.effects VALUES (3, 'mail', 'begun', 'in-progress', 'run-1', NULL, 1775865663060, 1775866563060, 1775865663060);
INSERT INTO dumped_schema.effects VALUES (1, 'mail', 'sent', 'done', 'run-1', '{"messageId":"m-1"}', 1775865663060, 1775866563060, 1775865663060);
INSERT INTO dumped_schema.effects VALUES (2, 'mail', 'failed', 'failed', 'run-1', NULL, 1775865663060, 1775866563060, 1775865663060);
INSERT INTO dumped_schema.effects VALUES (4, 'flow:runs', '04e1d17c-df31-4632-a26a-0bb16dff16c8/Reserve', 'done', '04e1d17c-df31-4632-a26a-0bb16dff16c8', NULL, 1775865663220, 1775865698220, 1775865663220);


INSERT INTO dumped_schema.events VALUES (2, 'crm', 'old', '', 'erp', 'old', NULL, NULL, NULL, '019b76da-a800-72c9-b4fa-bcc93fc02949', 1767225600000, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a226f6c64222c226576656e7454797065223a22657270222c22656e746974794964223a226f6c64222c22696e766f696365223a226f6c64222c22616e73776572223a3430307d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (3, 'crm', 'posted', '', 'erp', 'posted', NULL, NULL, NULL, '019d79d6-9800-73a0-977b-3e1e75f96b12', 1775865600000, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a22706f73746564222c226576656e7454797065223a22657270222c22656e746974794964223a22706f73746564222c22696e766f696365223a22706f73746564222c226e6f7465223a224f274e65696c277320636166c3a95c6ee29895227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (4, 'crm', 'posted', '', NULL, NULL, NULL, NULL, NULL, '019d79d6-9800-73a0-977b-3e1e75f96b12', 1775865660100, 3, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a22706f73746564227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (5, 'crm', 'same-key', '', 'erp', '9007199254740993', NULL, NULL, NULL, '019d79d7-82c4-72a1-8540-920f5f0684ff', 1775865660100, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2273616d652d6b6579222c226576656e7454797065223a22657270222c22656e746974794964223a393030373139393235343734303939332c22696e766f696365223a22706f73746564227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (6, 'crm', 'reprocess', '', 'erp', 'reprocess', NULL, NULL, NULL, '019d79d7-82c4-7342-bac8-e30f1c765fc7', 1775865660100, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a22726570726f63657373222c226576656e7454797065223a22657270222c22656e746974794964223a22726570726f63657373222c22696e766f696365223a22726570726f63657373222c22616e73776572223a3430307d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (7, 'crm', 'discard', '', 'erp', 'discard', NULL, NULL, NULL, '019d79d7-82c4-7185-be61-66c151257aa2', 1775865660100, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2264697363617264222c226576656e7454797065223a22657270222c22656e746974794964223a2264697363617264222c22696e766f696365223a2264697363617264222c22616e73776572223a3430307d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (8, 'crm', 'confirm', '', 'erp', 'confirm', NULL, NULL, NULL, '019d79d7-82c4-7741-8d40-3a701cc22548', 1775865660100, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a22636f6e6669726d222c226576656e7454797065223a22657270222c22656e746974794964223a22636f6e6669726d222c22696e766f696365223a22636f6e6669726d222c22616e73776572223a3430307d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (9, 'crm', 'rejected', '', 'erp', 'rejected', NULL, NULL, NULL, '019d79d7-82c4-77b8-bb6d-05d74bc28689', 1775865660100, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2272656a6563746564222c226576656e7454797065223a22657270222c22656e746974794964223a2272656a6563746564222c22696e766f696365223a2272656a6563746564222c22616e73776572223a3430307d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (10, 'inbox', '8c14935b13dff085d3837f91b0b027d3', '', 'file.created', 'scan ü.txt', '2026-12-29T06:52:54.127Z', NULL, '2026-12-29T06:52:54.127Z', '019d79d7-8ee0-7942-adae-82234c043405', 1775865663200, NULL, 'application/json', '{"content-type":"application/json"}', '{}', '\x7b226368616e6765223a2263726561746564222c226e616d65223a227363616e20c3bc2e747874222c22657874656e73696f6e223a22747874222c2270617468223a227363616e20c3bc2e747874222c2273697a65223a31362c2268617368223a2230623466626436633736666531616438313762306666373631376230363131393235303364636562626132356334323864613262353763653431616334623533222c22636f6e74656e7454797065223a22746578742f706c61696e222c226d6f6469666965644174223a22323032362d31322d32395430363a35323a35342e3132375a222c22637265617465644174223a22323032362d31322d32395430363a35323a35342e3132375a227d', '{"path":"scan ü.txt","name":"scan ü.txt","contentType":"text/plain","snapshot":{"id":"21c9bb83-fb96-481d-9af9-a6bcc734d21e","size":16,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53"}}', NULL, NULL);
INSERT INTO dumped_schema.events VALUES (11, 'crm', 'held', '', 'paused', 'held', NULL, NULL, NULL, '019d79d7-8ef4-7a1a-989a-5e07c5c61ff8', 1775865663220, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2268656c64222c226576656e7454797065223a22706175736564222c22656e746974794964223a2268656c64222c22696e766f696365223a2268656c64227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (12, 'crm', 'retried', '', 'flaky', 'retried', NULL, NULL, NULL, '019d79d7-8ef4-7384-9b33-4ce1fe317ec9', 1775865663220, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2272657472696564222c226576656e7454797065223a22666c616b79222c22656e746974794964223a2272657472696564222c22696e766f696365223a2272657472696564222c22616e73776572223a3530307d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (13, 'crm', 'draft', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-8ef4-7f36-86e8-e0adce8c95b4', 1775865663220, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a226472616674222c226576656e7454797065223a22736574746c6564222c22656e746974794964223a226f72646572222c22696e766f696365223a226472616674222c22737461747573223a226472616674227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (14, 'crm', 'final', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-8ef4-780a-8f94-a8abb12197f9', 1775865663220, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2266696e616c222c226576656e7454797065223a22736574746c6564222c22656e746974794964223a226f72646572222c22696e766f696365223a2266696e616c222c22737461747573223a2266696e616c227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (15, 'crm', 'asleep', '', 'runs', 'asleep', NULL, NULL, NULL, '019d79d7-8ef4-70a8-8a81-e41a3254dbcf', 1775865663220, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2261736c656570222c226576656e7454797065223a2272756e73222c22656e746974794964223a2261736c656570222c22696e766f696365223a2261736c656570227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (16, 'crm', 'asked', '', 'approvals', 'asked', NULL, NULL, NULL, '019d79d7-8ef4-777f-8cac-d109f99c0544', 1775865663220, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2261736b6564222c226576656e7454797065223a22617070726f76616c73222c22656e746974794964223a2261736b6564222c22696e766f696365223a2261736b6564222c22616e73776572223a3230327d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (17, 'asks', 'answered', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8ef4-7ef6-9eb1-dce33cc56311', 1775865663220, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a22616e737765726564227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (18, 'asks', 'repeatable', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8f08-71c2-a8ac-a00c9ec73568', 1775865663240, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a2272657065617461626c65222c22616e73776572223a226e65766572227d', NULL, NULL, NULL);
INSERT INTO dumped_schema.events VALUES (19, 'crm', 'cut-off', '', 'erp', 'cut-off', NULL, NULL, NULL, '019d79d7-9340-7bb0-9185-3704c6175cb4', 1775865664320, NULL, 'application/json', '{"host":"127.0.0.1:45341","content-type":"application/json"}', '{}', '\x7b226576656e744964223a226375742d6f6666222c226576656e7454797065223a22657270222c22656e746974794964223a226375742d6f6666222c22696e766f696365223a226375742d6f6666222c22616e73776572223a226e65766572227d', NULL, NULL, NULL);


INSERT INTO dumped_schema.job_counts VALUES ('erp', 'requeued', 1);
INSERT INTO dumped_schema.job_counts VALUES ('erp', 'discarded', 1);
INSERT INTO dumped_schema.job_counts VALUES ('erp', 'completed', 3);
INSERT INTO dumped_schema.job_counts VALUES ('erp', 'dead-lettered', 2);
INSERT INTO dumped_schema.job_counts VALUES ('scans', 'queued', 0);
INSERT INTO dumped_schema.job_counts VALUES ('scans', 'waiting', 1);
INSERT INTO dumped_schema.job_counts VALUES ('scans', 'processing', 0);
INSERT INTO dumped_schema.job_counts VALUES ('paused', 'queued', 1);
INSERT INTO dumped_schema.job_counts VALUES ('flaky', 'processing', 0);
INSERT INTO dumped_schema.job_counts VALUES ('flaky', 'queued', 1);
INSERT INTO dumped_schema.job_counts VALUES ('settled', 'superseded', 1);
INSERT INTO dumped_schema.job_counts VALUES ('settled', 'queued', 1);
INSERT INTO dumped_schema.job_counts VALUES ('runs', 'queued', 0);
INSERT INTO dumped_schema.job_counts VALUES ('runs', 'waiting', 1);
INSERT INTO dumped_schema.job_counts VALUES ('runs', 'processing', 0);
INSERT INTO dumped_schema.job_counts VALUES ('approvals', 'queued', 0);
INSERT INTO dumped_schema.job_counts VALUES ('approvals', 'processing', 0);
INSERT INTO dumped_schema.job_counts VALUES ('approvals', 'waiting', 1);
INSERT INTO dumped_schema.job_counts VALUES ('answers', 'completed', 1);
INSERT INTO dumped_schema.job_counts VALUES ('answers', 'queued', 0);
INSERT INTO dumped_schema.job_counts VALUES ('answers', 'processing', 1);
INSERT INTO dumped_schema.job_counts VALUES ('erp', 'processing', 1);
INSERT INTO dumped_schema.job_counts VALUES ('erp', 'queued', 0);


INSERT INTO dumped_schema.job_keys VALUES ('erp', 'forgotten', 1, 1801785600000);
INSERT INTO dumped_schema.job_keys VALUES ('erp', 'old', 2, 1801785600000);
INSERT INTO dumped_schema.job_keys VALUES ('erp', 'posted', 3, 1810425600000);
INSERT INTO dumped_schema.job_keys VALUES ('erp', 'reprocess', 5, 1810425660100);
INSERT INTO dumped_schema.job_keys VALUES ('erp', 'discard', 6, 1810425660100);
INSERT INTO dumped_schema.job_keys VALUES ('erp', 'confirm', 7, 1810425660100);
INSERT INTO dumped_schema.job_keys VALUES ('erp', 'rejected', 8, 1810425660100);
INSERT INTO dumped_schema.job_keys VALUES ('erp', 'cut-off', 18, 1810425664320);


INSERT INTO dumped_schema.jobs VALUES (2, 2, 'erp', 'dead-lettered', 'rejected', NULL, 'The target answered 400 Bad Request.', 'old', '080ea5dc-f6b1-858e-8d8e-72a747095cf1', 0, 1, 1767225600000, 1767225600000, NULL, NULL, 1767226500000, NULL, NULL, NULL, NULL, 'old', NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (3, 3, 'erp', 'completed', NULL, 'succeeded', 'The target answered 200 OK.', 'posted', '7197f173-fc5c-838b-8724-04ad0c95c0da', 0, 1, 1775865600000, 1775865600000, NULL, NULL, 1775866500000, NULL, NULL, NULL, NULL, 'posted', NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (4, 6, 'erp', 'requeued', 'rejected', NULL, 'The target answered 400 Bad Request.', 'reprocess', '1179cd12-13f3-8af0-89ff-43e1af4c2ac9', 0, 1, 1775865660100, 1775865660100, NULL, NULL, 1775866560100, NULL, NULL, NULL, NULL, 'reprocess', NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (5, 6, 'erp', 'completed', NULL, 'succeeded', 'The target answered 200 OK.', 'reprocess', '1179cd12-13f3-8af0-89ff-43e1af4c2ac9', 0, 1, 1775865660100, 1775865660100, NULL, NULL, 1775866560100, NULL, NULL, 4, '\x7b226576656e7454797065223a22657270222c22696e766f696365223a22726570726f63657373227d', 'reprocess', 4, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (6, 7, 'erp', 'discarded', 'rejected', NULL, 'The target answered 400 Bad Request.', 'discard', '829f5837-aa7c-8072-8993-c75230bcc68f', 0, 1, 1775865660100, 1775865660100, NULL, NULL, 1775866560100, NULL, NULL, NULL, NULL, 'discard', NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (7, 8, 'erp', 'completed', 'rejected', 'confirmed', 'The target answered 400 Bad Request.', 'confirm', '4be4bd55-a7e0-8da8-86e8-3b4df11133af', 0, 1, 1775865660100, 1775865660100, NULL, NULL, 1775866560100, NULL, NULL, NULL, NULL, 'confirm', NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (8, 9, 'erp', 'dead-lettered', 'rejected', NULL, 'The target answered 400 Bad Request.', 'rejected', 'b771d145-8b36-8240-872e-6494faa5e74d', 0, 1, 1775865660100, 1775865660100, NULL, NULL, 1775866560100, NULL, NULL, NULL, NULL, 'rejected', NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (9, 10, 'scans', 'waiting', NULL, NULL, 'A consumer has received it, and holds its lock.', NULL, '269c8151-5a17-8118-899c-71d90745dfd8', 0, 1, 1775865663200, 1775865663220, 1775869263220, NULL, 1776470463220, NULL, NULL, NULL, NULL, NULL, NULL, 0, '{"for":"consumer"}', NULL);
INSERT INTO dumped_schema.jobs VALUES (10, 11, 'paused', 'queued', NULL, NULL, NULL, NULL, '934e3161-939c-83d6-802d-f1b8dbd9c162', 0, 0, 1775865663220, 1775865663220, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (11, 12, 'flaky', 'queued', NULL, NULL, 'The target answered 500 Internal Server Error.', NULL, '00840f02-e7d8-8f1a-849a-490afff71efc', 0, 1, 1775865663220, 1775865663220, 1775867737655, NULL, 1776124863220, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (12, 13, 'settled', 'superseded', NULL, NULL, 'A later event of the same subject replaced it.', NULL, '739927ed-8dd8-8fc7-833b-638e22fa8754', 0, 0, 1775865663220, 1775865663220, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (13, 14, 'settled', 'queued', NULL, NULL, NULL, NULL, 'b7179289-6993-8b36-8150-fdefbb63d99f', 0, 0, 1775865663220, 1775865663220, 1775869263220, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (14, 15, 'runs', 'waiting', NULL, NULL, 'The run sleeps until 2026-04-11T01:01:03.220Z.', NULL, 'b758d9b1-5d95-8d59-86b8-d2d5490e021c', 0, 1, 1775865663220, 1775865663220, 1775869263220, NULL, 1783641663220, NULL, NULL, NULL, NULL, NULL, NULL, 0, '{"for":"timer"}', NULL);
INSERT INTO dumped_schema.jobs VALUES (15, 16, 'approvals', 'waiting', NULL, NULL, 'The target answered 202 Accepted, and is to call back when the work ends.', NULL, 'a870ed10-01dc-8044-810b-f4a5165a8b10', 0, 1, 1775865663220, 1775865663220, 1776124863220, NULL, 1776124863220, NULL, NULL, NULL, NULL, NULL, NULL, 0, '{"for":"callback"}', NULL);
INSERT INTO dumped_schema.jobs VALUES (16, 17, 'answers', 'completed', NULL, 'succeeded', 'The target answered 200 OK.', NULL, 'f4559e52-a0e3-879d-8aa1-6ddfb1f44118', 0, 1, 1775865663220, 1775865663220, NULL, NULL, 1776124863220, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (17, 18, 'answers', 'processing', NULL, NULL, NULL, NULL, '4364c9d0-cfdd-84c7-8862-562cf1b2577f', 0, 1, 1775865663240, 1775865663240, NULL, NULL, 1776124863240, '980cb9ab-5082-4bea-a41a-005d3c406a41', 1775865668240, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO dumped_schema.jobs VALUES (18, 19, 'erp', 'processing', NULL, NULL, NULL, 'cut-off', 'ac939c8c-07c8-8d28-8988-cde8822e9641', 0, 1, 1775865664320, 1775865664320, NULL, NULL, 1775866564320, '39f12a79-20b9-4303-9ea0-027b1a79e183', 1775865669320, NULL, NULL, 'cut-off', NULL, 0, NULL, NULL);


INSERT INTO dumped_schema.journal_entries VALUES (15, 'runs', 0, '\x7b2274797065223a22626567696e6e696e67222c226a6f624964223a31342c2272756e4964223a2230346531643137632d646633312d343633322d613236612d306262313664666631366338222c2273656564223a2265303263396638622d366237392d346266312d626663332d633361633866366230373138222c226174223a313737353836353636333232302c22747269676765724f757470757473223a227b5c22686561646572735c223a7b5c22686f73745c223a5c223132372e302e302e313a34353334315c222c5c22636f6e74656e742d747970655c223a5c226170706c69636174696f6e2f6a736f6e5c227d2c5c22717565726965735c223a7b7d2c5c22626f64795c223a7b5c226576656e7449645c223a5c2261736c6565705c222c5c226576656e74547970655c223a5c2272756e735c222c5c22656e7469747949645c223a5c2261736c6565705c222c5c22696e766f6963655c223a5c2261736c6565705c227d7d222c22666c6f7773223a5b7b2266696c65223a222f746d702f6f6e6365666c6f772d70584d6a745a2f666c6f772e6a736f6e222c226e616d65223a22666c6f77222c226964223a22666c6f77222c226f726967696e223a226c6f6769632d61707073222c2267726f7570223a222f746d702f6f6e6365666c6f772d70584d6a745a222c22636f6e6e656374696f6e73223a5b5d2c22646566696e6974696f6e223a227b5c22706172616d65746572735c223a7b5c224572705c223a7b5c22747970655c223a5c22536563757265537472696e675c227d7d2c5c2274726967676572735c223a7b5c224d616e75616c5c223a7b5c22747970655c223a5c22526571756573745c222c5c226b696e645c223a5c22487474705c227d7d2c5c22616374696f6e735c223a7b5c22526573657276655c223a7b5c22747970655c223a5c22487474705c222c5c22696e707574735c223a7b5c226d6574686f645c223a5c22504f53545c222c5c227572695c223a5c22407b706172616d6574657273282745727027297d2f726573657276655c222c5c22626f64795c223a5c224074726967676572426f647928295c227d7d2c5c2244656c61795c223a7b5c22747970655c223a5c22576169745c222c5c2272756e41667465725c223a7b5c22526573657276655c223a5b5c225375636365656465645c225d7d2c5c22696e707574735c223a7b5c22696e74657276616c5c223a7b5c22636f756e745c223a312c5c22756e69745c223a5c22486f75725c227d7d7d2c5c22506f73745c223a7b5c22747970655c223a5c22487474705c222c5c2272756e41667465725c223a7b5c2244656c61795c223a5b5c225375636365656465645c225d7d2c5c22696e707574735c223a7b5c226d6574686f645c223a5c22504f53545c222c5c227572695c223a5c22407b706172616d6574657273282745727027297d2f706f73745c222c5c22626f64795c223a5c2240626f647928275265736572766527295c227d7d7d7d222c22706172616d6574657256616c756573223a227b7d227d5d2c22706172616d6574657273223a227b7d227d');
INSERT INTO dumped_schema.journal_entries VALUES (15, 'runs', 1, '\x7b2274797065223a227475726e222c226174223a313737353836353636333232302c2272657175657374223a312c2263616c6c223a7b226b6579223a2252657365727665222c22696e7075747348617368223a22776e5465304d684e7736505f44635672375045494634646136786161744c5f50354f707054333032744f49222c226973456666656374223a747275652c22616e73776572223a7b226b696e64223a227265706c79222c22737461747573436f6465223a3230302c2268656164657273223a7b22636f6e74656e742d74797065223a226170706c69636174696f6e2f6a736f6e222c2264617465223a225475652c2032392044656320323032362030363a35323a353420474d54222c22636f6e6e656374696f6e223a226b6565702d616c697665222c226b6565702d616c697665223a2274696d656f75743d35222c227472616e736665722d656e636f64696e67223a226368756e6b6564227d2c22626f6479223a227b5c22766f75636865725c223a5c22562d3120c3bc5c227d227d7d7d');


INSERT INTO dumped_schema.journal_notes VALUES (15, 'runs', '04e1d17c-df31-4632-a26a-0bb16dff16c8/Reserve', '\x7b226b696e64223a227265706c79222c22737461747573436f6465223a3230302c2268656164657273223a7b22636f6e74656e742d74797065223a226170706c69636174696f6e2f6a736f6e222c2264617465223a225475652c2032392044656320323032362030363a35323a353420474d54222c22636f6e6e656374696f6e223a226b6565702d616c697665222c226b6565702d616c697665223a2274696d656f75743d35222c227472616e736665722d656e636f64696e67223a226368756e6b6564227d2c22626f6479223a227b5c22766f75636865725c223a5c22562d3120c3bc5c227d227d');
INSERT INTO dumped_schema.journal_notes VALUES (15, 'runs', 'runs', '\x7b22666c6f77223a7b2266696c65223a222f746d702f6f6e6365666c6f772d70584d6a745a2f666c6f772e6a736f6e222c226e616d65223a22666c6f77222c226964223a22666c6f77222c226f726967696e223a226c6f6769632d61707073222c2267726f7570223a222f746d702f6f6e6365666c6f772d70584d6a745a222c22636f6e6e656374696f6e73223a5b5d2c22646566696e6974696f6e223a227b5c22706172616d65746572735c223a7b5c224572705c223a7b5c22747970655c223a5c22536563757265537472696e675c227d7d2c5c2274726967676572735c223a7b5c224d616e75616c5c223a7b5c22747970655c223a5c22526571756573745c222c5c226b696e645c223a5c22487474705c227d7d2c5c22616374696f6e735c223a7b5c22526573657276655c223a7b5c22747970655c223a5c22487474705c222c5c22696e707574735c223a7b5c226d6574686f645c223a5c22504f53545c222c5c227572695c223a5c22407b706172616d6574657273282745727027297d2f726573657276655c222c5c22626f64795c223a5c224074726967676572426f647928295c227d7d2c5c2244656c61795c223a7b5c22747970655c223a5c22576169745c222c5c2272756e41667465725c223a7b5c22526573657276655c223a5b5c225375636365656465645c225d7d2c5c22696e707574735c223a7b5c22696e74657276616c5c223a7b5c22636f756e745c223a312c5c22756e69745c223a5c22486f75725c227d7d7d2c5c22506f73745c223a7b5c22747970655c223a5c22487474705c222c5c2272756e41667465725c223a7b5c2244656c61795c223a5b5c225375636365656465645c225d7d2c5c22696e707574735c223a7b5c226d6574686f645c223a5c22504f53545c222c5c227572695c223a5c22407b706172616d6574657273282745727027297d2f706f73745c222c5c22626f64795c223a5c2240626f647928275265736572766527295c227d7d7d7d222c22706172616d6574657256616c756573223a227b7d227d2c22636f756e74223a312c2272756e73223a5b7b226964223a2230346531643137632d646633312d343633322d613236612d306262313664666631366338222c22737461747573223a22556e66696e6973686564222c22616374696f6e73223a5b7b226e616d65223a2252657365727665222c22737461747573223a22537563636565646564222c226475726174696f6e4d73223a302c2263616c6c73223a312c22706173736573223a6e756c6c2c22696e70757473223a225c225b636f6e6365616c65645d5c22222c226f757470757473223a227b5c22737461747573436f64655c223a3230302c5c22686561646572735c223a7b5c22636f6e74656e742d747970655c223a5c226170706c69636174696f6e2f6a736f6e5c222c5c22646174655c223a5c225475652c2032392044656320323032362030363a35323a353420474d545c222c5c22636f6e6e656374696f6e5c223a5c226b6565702d616c6976655c222c5c226b6565702d616c6976655c223a5c2274696d656f75743d355c222c5c227472616e736665722d656e636f64696e675c223a5c226368756e6b65645c227d2c5c22626f64795c223a7b5c22766f75636865725c223a5c22562d3120c3bc5c227d7d222c226572726f72223a6e756c6c7d2c7b226e616d65223a2244656c6179222c22737461747573223a22556e66696e6973686564222c226475726174696f6e4d73223a302c2263616c6c73223a302c22706173736573223a6e756c6c2c22696e70757473223a227b5c22696e74657276616c5c223a7b5c22636f756e745c223a312c5c22756e69745c223a5c22486f75725c227d7d222c226f757470757473223a6e756c6c2c226572726f72223a6e756c6c7d5d7d5d7d');


INSERT INTO dumped_schema.lingering_keys VALUES (1801785600000, 'erp', 'forgotten');


INSERT INTO dumped_schema.loose_snapshots VALUES ('62afbebb-dd67-4770-869b-1f70f498bae4', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('38a59f05-858e-4f60-bb92-4255fbf6629b', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('1e21d664-c7c6-4981-b832-fc074f946674', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('12375fa7-798d-4803-ba0b-643b567d0b68', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('0f8c622e-6c70-41ac-ad8f-77aa33f3a6ef', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('f464ead2-75ba-4059-a239-97625daca7f4', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('95e3b50c-4733-4f20-8f11-121544b95ebe', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('76ede72a-bdd2-4d97-adb8-80b2cee3405c', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('cb2df1d1-1043-4aa8-8568-bb231f46a201', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('df5ea41d-2817-4c7b-b821-982ca6a2338e', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('5f573460-8337-47da-8cd6-7fab4a7904e9', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('c45a4570-3781-4217-a5ba-9f1816029398', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('1018b91f-9a2e-4fe6-b766-7b36b171e924', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('4b4a552d-cd33-4316-9f32-267322b1aea7', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('d4a29f3b-2067-4dbe-945b-0ff1fb31477e', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('acd07c2b-f57d-4d61-bc26-5c7c65986598', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('523c7b50-4054-4e51-be1d-569619ad0651', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('f50b9275-4639-41db-a723-eb27cedb8452', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('783a018c-5b52-4e5c-b6d9-c5be652dee0f', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('8265dfb1-43cd-425f-8642-3063b053efef', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('4d380d3a-b5c9-468b-a742-7f539703971a', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('ac14547e-6fbf-40a4-b054-c3ff142acd0a', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('f66c326d-69b2-490e-bc48-859aec9129eb', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('9ca49dc6-3af9-44f9-b93a-c903ae012c86', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('2296e9ef-5ad7-4bcb-8542-3a462bdfb80a', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('445ee480-7a79-4765-82b7-ed7e00119efc', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('90e5eb26-f952-4e39-9d2a-123874adc514', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('987bd9d5-e333-40ca-a7b9-df66f21bc0d9', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('a9970bd4-e764-4ab9-be84-0eb8e8c95839', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('1017d24d-be3a-42ca-ac01-58e14b07a82c', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('167dd358-2b03-4d2c-b3c9-2a78d9bd73e0', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('8ab34ea4-4e2c-4809-99e3-b28331246be6', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('01ad9588-ba63-4fd4-8a19-d780255980c8', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('4a2bf531-f497-445e-978f-27ed6573926f', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('da77cf1c-20b3-4afb-9790-6a8d2aff6245', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('07aa7215-cc6f-46f8-9a96-d765ce8a34a5', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('66c31a17-a589-43c0-b37c-206fa3f06966', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('c2afd656-1eb9-49be-ab71-0a26d4e7da6b', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('0def0fc1-4fea-4d2a-8ad8-549e88c50cfd', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('8938d112-b111-480d-98fc-7bc027620393', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('d9a247b1-5123-47c2-bc58-1750732f976d', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('d373937d-3977-454b-a814-f140e4c80e60', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('aa7c9e0c-1c07-4e6d-b812-552695858892', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('1a32559b-fb5b-4ea5-9aad-c38b74adf0ae', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('f2b4812a-e0b5-4f31-999d-9fa48488e5ce', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('90fe352a-3a89-4369-9fd1-9bbe8ff91a03', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('0dcbc0ae-da43-4888-887e-b567cd142b69', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('9741c925-c3c6-42d9-a467-f42c01e11ed8', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('32fd0174-1ea1-4e01-a9b4-a1a488a96e87', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('8dcd15cf-57e8-4d8e-9511-c10b976de313', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('76865c63-f1c9-428e-99a9-6e26381cb3e1', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('8e09a6bf-b01e-4003-9c61-66fb2bd26f26', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('6d52594c-6d99-4bbe-a4e1-55860477392d', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('99e8879b-bc0f-4aac-88a7-8e0b7dd005e3', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('f32d5356-50b3-4b56-bbab-01baa94abe01', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('c3927b64-23f5-4367-9211-d1aafe9fbfcf', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('a25d7a4a-24c7-45aa-a2f2-73ab06fd49b1', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('0a7b68b4-b740-49e4-9e68-a0ce02b51e04', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('2d8ad696-3902-4566-b229-64400561d511', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('cf15c778-56ce-4996-908a-dfe632e58283', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('4ef4b6ad-1792-4dd9-9df9-d0b41bd3671c', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('7c209dcc-bc47-419e-9b64-0abbd987572c', 'inbox', 1778457663180);
INSERT INTO dumped_schema.loose_snapshots VALUES ('74974e75-af9c-4b80-99aa-150c628c0208', 'inbox', 1778457663180);


INSERT INTO dumped_schema.marks VALUES ('snapshots/probed', 1);
INSERT INTO dumped_schema.marks VALUES ('retention/payloads', 2);
INSERT INTO dumped_schema.marks VALUES ('retention/history', 2);
INSERT INTO dumped_schema.marks VALUES ('last-success/erp', 1775865661100);
INSERT INTO dumped_schema.marks VALUES ('last-notice/ops', 1775865663060);
INSERT INTO dumped_schema.marks VALUES ('last-event/asks', 1775865664200);
INSERT INTO dumped_schema.marks VALUES ('last-event/crm', 1775865664200);
INSERT INTO dumped_schema.marks VALUES ('last-event/inbox', 1775865664200);
INSERT INTO dumped_schema.marks VALUES ('last-success/answers', 1775865664200);


INSERT INTO dumped_schema.notes VALUES ('inbox', 'place', 'place', '"2662503:1798527165799778825"', NULL, NULL);
INSERT INTO dumped_schema.notes VALUES ('inbox', 'file', 'scan ü.txt', '{"path":"scan ü.txt","id":"2662403:1798527174127778466","stamp":"2662403:16:1798527174127778466@1798527174127778466","size":16,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53","eventId":"8c14935b13dff085d3837f91b0b027d3"}', NULL, NULL);
INSERT INTO dumped_schema.notes VALUES ('inbox', 'totals', 'totals', '{"taken":1,"done":0,"failed":0}', NULL, NULL);
INSERT INTO dumped_schema.notes VALUES ('inbox', 'work', '8c14935b13dff085d3837f91b0b027d3', '{"eventId":"8c14935b13dff085d3837f91b0b027d3","path":"scan ü.txt","firstSeenAt":1775865663080,"parts":1,"hasFailed":false}', NULL, NULL);
INSERT INTO dumped_schema.notes VALUES ('inbox', 'part', '8c14935b13dff085d3837f91b0b027d3', '{"eventId":"8c14935b13dff085d3837f91b0b027d3","key":"8c14935b13dff085d3837f91b0b027d3"}', 10, 10);
INSERT INTO dumped_schema.notes VALUES ('inbox', 'status', 'status', '{"caughtUpAt":1775865663900,"files":{"taken":1,"done":0,"failed":0,"inProgress":1,"waiting":{},"longestWaiting":[]},"concerns":[]}', NULL, NULL);


INSERT INTO dumped_schema.notices VALUES (1, '9f0f1e17-925d-4b3e-8e22-c7ebd11afcab', 1, 'ops', 'fired', 'delivered', 1, NULL, 1775865663040, NULL, NULL, 1775865663060);


INSERT INTO dumped_schema.onceflow_format VALUES (1);


INSERT INTO dumped_schema.put_off VALUES ('payloads', 1775865660020, 2);
INSERT INTO dumped_schema.put_off VALUES ('history', 1775865660020, 2);


INSERT INTO dumped_schema.replies VALUES (16, 200, 'application/json', '\x7b22766f7563686572223a22562d3120c3bc227d');


INSERT INTO dumped_schema.reply_links VALUES ('2160f7cb055bd56655a02cffafcb0d5ee55e95230f3b7683bb65c8b6c1e8017c', 18, 'answers');


INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'answers', 2, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'answers', 2, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'approvals', 1, 13, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'approvals', 1, 13, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'erp', 7, 6, 1, 8, 0, 5, 0, 3, 5, 0, 8, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'erp', 7, 6, 1, 8, 0, 5, 0, 3, 5, 0, 8, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'flaky', 1, 13, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'flaky', 1, 13, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1);
INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'paused', 1, 13, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'paused', 1, 13, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'runs', 1, 13, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'runs', 1, 13, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'scans', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 20, 20, 0);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'scans', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 20, 20, 0);
INSERT INTO dumped_schema.route_tallies VALUES (60000, 1775865660000, 'settled', 2, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO dumped_schema.route_tallies VALUES (3600000, 1775865600000, 'settled', 2, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);


INSERT INTO dumped_schema.routes VALUES ('erp', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('flaky', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('settled', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('approvals', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('runs', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('answers', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('scans', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('pushed', NULL, 1775865660020, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dumped_schema.routes VALUES ('paused', NULL, 1775865660020, 1775865663220, 'operator', 'For the record', NULL, NULL, NULL, NULL);


INSERT INTO dumped_schema.sessions VALUES ('be7f9d02a59ae6587a60c564ef3619787f56d8f2d7f9d9228aa57927f1e92261', 'reader', 'reader', '0397d5d9160581db1685c35e8848482876478c9d5c2a21b5f4ac8dfbcb71f321', '[]', 1775894463060);


INSERT INTO dumped_schema.source_tallies VALUES (60000, 1775865660000, 'asks', 2, 0, 0);
INSERT INTO dumped_schema.source_tallies VALUES (3600000, 1775865600000, 'asks', 2, 0, 0);
INSERT INTO dumped_schema.source_tallies VALUES (60000, 1775865660000, 'crm', 14, 1, 0);
INSERT INTO dumped_schema.source_tallies VALUES (3600000, 1775865600000, 'crm', 14, 1, 0);
INSERT INTO dumped_schema.source_tallies VALUES (60000, 1775865660000, 'inbox', 1, 0, 0);
INSERT INTO dumped_schema.source_tallies VALUES (3600000, 1775865600000, 'inbox', 1, 0, 0);


INSERT INTO dumped_schema.subjects VALUES ('settled', 'forgotten', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('erp', 'old', NULL, NULL, '[]', 2, 1767225600000);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'old', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('erp', 'posted', NULL, NULL, '[]', 3, 1775865600000);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'posted', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('settled', '9007199254740993', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('erp', 'reprocess', NULL, NULL, '[]', 4, 1775865660100);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'reprocess', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('erp', 'discard', NULL, NULL, '[]', 6, 1775865660100);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'discard', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('erp', 'confirm', NULL, NULL, '[]', 7, 1775865660100);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'confirm', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('erp', 'rejected', NULL, NULL, '[]', 8, 1775865660100);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'rejected', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'held', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'retried', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'order', NULL, '{"status": "\"final\""}', '[]', 13, 1775865663220);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'asleep', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'asked', NULL, '{}', '[]', NULL, NULL);
INSERT INTO dumped_schema.subjects VALUES ('erp', 'cut-off', NULL, NULL, '[]', 18, 1775865664320);
INSERT INTO dumped_schema.subjects VALUES ('settled', 'cut-off', NULL, '{}', '[]', NULL, NULL);


INSERT INTO dumped_schema.subscribers VALUES ('pushed', 'a9bb1bf5-9e18-4a0e-b317-7a2fb665c5d4', 'https://flows.example.com/run', 'admin', 1775865663060);


INSERT INTO dumped_schema.tokens VALUES ('admin', 'b4d07e88a43821b9379dd9382eb4bd826f81b05dacb8c6fd303b42990148d57e', 'admin', 1767225600000, NULL);
INSERT INTO dumped_schema.tokens VALUES ('reader', '0397d5d9160581db1685c35e8848482876478c9d5c2a21b5f4ac8dfbcb71f321', 'read', 1775865663060, NULL);


INSERT INTO dumped_schema.verdicts VALUES (2, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (2, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (2, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (2, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (2, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (3, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (3, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (3, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (3, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (3, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (5, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (5, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (5, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (5, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (5, 'erp', 'duplicate', 'An earlier job has the same key.', 3);
INSERT INTO dumped_schema.verdicts VALUES (5, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (6, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (6, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (6, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (6, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (6, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (7, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (7, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (7, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (7, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (7, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (8, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (8, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (8, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (8, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (8, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (9, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (9, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (9, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (9, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (9, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (11, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (11, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (11, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (11, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (11, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (12, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (12, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (12, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (12, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (12, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (13, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (13, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (13, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (13, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (13, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (14, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (14, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (14, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (14, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (14, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (15, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (15, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (15, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (15, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (15, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (16, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (16, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (16, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (16, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (16, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (19, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (19, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (19, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (19, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO dumped_schema.verdicts VALUES (19, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);


SELECT pg_catalog.setval('dumped_schema.alerts_id_seq', 1, true);


SELECT pg_catalog.setval('dumped_schema.audit_id_seq', 7, true);


SELECT pg_catalog.setval('dumped_schema.effect_history_id_seq', 7, true);


SELECT pg_catalog.setval('dumped_schema.effects_id_seq', 4, true);


SELECT pg_catalog.setval('dumped_schema.events_seq_seq', 19, true);


SELECT pg_catalog.setval('dumped_schema.jobs_id_seq', 18, true);


SELECT pg_catalog.setval('dumped_schema.notices_id_seq', 1, true);


ALTER TABLE ONLY dumped_schema.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);


ALTER TABLE ONLY dumped_schema.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (job_id, number);


ALTER TABLE ONLY dumped_schema.audit_jobs
    ADD CONSTRAINT audit_jobs_pkey PRIMARY KEY (audit_id, job_id);


ALTER TABLE ONLY dumped_schema.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


ALTER TABLE ONLY dumped_schema.callbacks
    ADD CONSTRAINT callbacks_pkey PRIMARY KEY (hash);


ALTER TABLE ONLY dumped_schema.concerns
    ADD CONSTRAINT concerns_pkey PRIMARY KEY (key);


ALTER TABLE ONLY dumped_schema.downloads
    ADD CONSTRAINT downloads_pkey PRIMARY KEY (hash);


ALTER TABLE ONLY dumped_schema.duties
    ADD CONSTRAINT duties_pkey PRIMARY KEY (name);


ALTER TABLE ONLY dumped_schema.effect_history
    ADD CONSTRAINT effect_history_pkey PRIMARY KEY (id);


ALTER TABLE ONLY dumped_schema.effects
    ADD CONSTRAINT effects_pkey PRIMARY KEY (id);


ALTER TABLE ONLY dumped_schema.effects
    ADD CONSTRAINT effects_scope_key_key UNIQUE (scope, key);


ALTER TABLE ONLY dumped_schema.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (seq);


ALTER TABLE ONLY dumped_schema.hints
    ADD CONSTRAINT hints_pkey PRIMARY KEY (source, hint);


ALTER TABLE ONLY dumped_schema.job_counts
    ADD CONSTRAINT job_counts_pkey PRIMARY KEY (route, state);


ALTER TABLE ONLY dumped_schema.job_keys
    ADD CONSTRAINT job_keys_pkey PRIMARY KEY (route, key);


ALTER TABLE ONLY dumped_schema.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY dumped_schema.journal_entries
    ADD CONSTRAINT journal_entries_pkey PRIMARY KEY (event_seq, route, number);


ALTER TABLE ONLY dumped_schema.journal_notes
    ADD CONSTRAINT journal_notes_pkey PRIMARY KEY (event_seq, route, name);


ALTER TABLE ONLY dumped_schema.lingering_keys
    ADD CONSTRAINT lingering_keys_pkey PRIMARY KEY (expires_at, route, key);


ALTER TABLE ONLY dumped_schema.loose_snapshots
    ADD CONSTRAINT loose_snapshots_pkey PRIMARY KEY (id);


ALTER TABLE ONLY dumped_schema.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (name);


ALTER TABLE ONLY dumped_schema.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (source, kind, key);


ALTER TABLE ONLY dumped_schema.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (id);


ALTER TABLE ONLY dumped_schema.put_off
    ADD CONSTRAINT put_off_pkey PRIMARY KEY (walk, since, id);


ALTER TABLE ONLY dumped_schema.replies
    ADD CONSTRAINT replies_pkey PRIMARY KEY (job_id);


ALTER TABLE ONLY dumped_schema.reply_links
    ADD CONSTRAINT reply_links_pkey PRIMARY KEY (hash);


ALTER TABLE ONLY dumped_schema.route_tallies
    ADD CONSTRAINT route_tallies_pkey PRIMARY KEY (step, at, name);


ALTER TABLE ONLY dumped_schema.routes
    ADD CONSTRAINT routes_pkey PRIMARY KEY (name);


ALTER TABLE ONLY dumped_schema.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);


ALTER TABLE ONLY dumped_schema.source_tallies
    ADD CONSTRAINT source_tallies_pkey PRIMARY KEY (step, at, name);


ALTER TABLE ONLY dumped_schema.subjects
    ADD CONSTRAINT subjects_pkey PRIMARY KEY (route, subject);


ALTER TABLE ONLY dumped_schema.subscribers
    ADD CONSTRAINT subscribers_pkey PRIMARY KEY (route);


ALTER TABLE ONLY dumped_schema.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);


ALTER TABLE ONLY dumped_schema.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (name);


ALTER TABLE ONLY dumped_schema.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (event_seq, route);


CREATE UNIQUE INDEX alerts_firing ON dumped_schema.alerts USING btree (key) WHERE (cleared_at IS NULL);


CREATE INDEX attempts_by_run ON dumped_schema.attempts USING btree (run_id) WHERE (run_id IS NOT NULL);


CREATE UNIQUE INDEX audit_by_request ON dumped_schema.audit USING btree (request_id) WHERE (repeat_of IS NULL);


CREATE INDEX audit_jobs_by_job ON dumped_schema.audit_jobs USING btree (job_id);


CREATE INDEX callbacks_by_job ON dumped_schema.callbacks USING btree (job_id);


CREATE INDEX downloads_by_expiry ON dumped_schema.downloads USING btree (expires_at);


CREATE INDEX effect_history_by_key ON dumped_schema.effect_history USING btree (scope, key, id);


CREATE INDEX effect_history_by_owner ON dumped_schema.effect_history USING btree (owner) WHERE (action = 'claimed'::text);


CREATE INDEX effects_by_key ON dumped_schema.effects USING btree (key);


CREATE INDEX effects_by_scope ON dumped_schema.effects USING btree (scope, id);


CREATE INDEX effects_by_status ON dumped_schema.effects USING btree (status, id);


CREATE INDEX events_by_correlation ON dumped_schema.events USING btree (correlation_id);


CREATE INDEX events_by_first ON dumped_schema.events USING btree (duplicate_of) WHERE (duplicate_of IS NOT NULL);


CREATE INDEX events_by_id ON dumped_schema.events USING btree (event_id) WHERE (duplicate_of IS NULL);


CREATE INDEX events_by_subject ON dumped_schema.events USING btree (subject) WHERE (subject IS NOT NULL);


CREATE INDEX events_with_file ON dumped_schema.events USING btree (seq, source) WHERE (file IS NOT NULL);


CREATE INDEX jobs_by_event ON dumped_schema.jobs USING btree (event_seq);


CREATE INDEX jobs_by_key ON dumped_schema.jobs USING btree (key) WHERE (key IS NOT NULL);


CREATE INDEX jobs_by_lane ON dumped_schema.jobs USING btree (route, lane, id) WHERE (lane IS NOT NULL);


CREATE INDEX jobs_by_state ON dumped_schema.jobs USING btree (route, state, id);


CREATE INDEX jobs_dead ON dumped_schema.jobs USING btree (route, reason, updated_at) WHERE (state = 'dead-lettered'::text);


CREATE INDEX jobs_due ON dumped_schema.jobs USING btree (route, due_at) WHERE ((state = 'queued'::text) AND (due_at IS NOT NULL));


CREATE INDEX jobs_ending ON dumped_schema.jobs USING btree (route, COALESCE(deadline_at, expires_at)) WHERE ((state = 'queued'::text) AND (COALESCE(deadline_at, expires_at) IS NOT NULL));


CREATE INDEX jobs_in_lane ON dumped_schema.jobs USING btree (route, lane, blocked, COALESCE(place, id)) WHERE ((lane IS NOT NULL) AND ((state = ANY (ARRAY['queued'::text, 'processing'::text, 'waiting'::text])) OR ((state = 'dead-lettered'::text) AND (reason = 'outcome-unknown'::text))));


CREATE INDEX jobs_ready ON dumped_schema.jobs USING btree (route, priority DESC, id) WHERE ((state = 'queued'::text) AND (due_at IS NULL) AND (blocked = 0));


CREATE INDEX jobs_waiting ON dumped_schema.jobs USING btree (route, due_at) WHERE (state = 'waiting'::text);


CREATE INDEX loose_snapshots_due ON dumped_schema.loose_snapshots USING btree (due_at);


CREATE INDEX notes_awaiting ON dumped_schema.notes USING btree (source, kind, first_seq) WHERE (first_seq IS NOT NULL);


CREATE INDEX notices_by_alert ON dumped_schema.notices USING btree (alert_id);


CREATE INDEX notices_by_state ON dumped_schema.notices USING btree (state, channel, id);


CREATE INDEX reply_links_by_event ON dumped_schema.reply_links USING btree (event_seq);


CREATE TRIGGER count_changed_jobs AFTER UPDATE ON dumped_schema.jobs REFERENCING OLD TABLE AS old_jobs NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION dumped_schema.count_jobs();


CREATE TRIGGER count_new_jobs AFTER INSERT ON dumped_schema.jobs REFERENCING NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION dumped_schema.count_jobs();


CREATE TRIGGER pass_turn AFTER INSERT OR UPDATE OF state ON dumped_schema.jobs FOR EACH ROW WHEN (((new.lane IS NOT NULL) AND (current_setting('onceflow.moving'::text, true) IS DISTINCT FROM 'on'::text))) EXECUTE FUNCTION dumped_schema.pass_turn();


