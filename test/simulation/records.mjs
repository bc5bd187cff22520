import { workOf } from "./scenario.mjs";

/** Reads the event's id from its body, since the store makes an id of its own for an event that has none. */
export const EVENT_ID = "cast(body as text) ->> 'eventId' as eventId";

/** What the database says at the end, with each row tied to the scenario's own event and route. */
export async function readRecords({ database, scenario }) {
  const tie = (row) => {
    const route = scenario.routes.find(({ name }) => name === row.route);
    const event = scenario.events.find(({ eventId }) => eventId === row.eventId);
    return {
      ...row,
      route,
      event,
      work: workOf(route, event),
      isCopy: row.seq !== events.find(({ eventId }) => eventId === row.eventId).seq,
    };
  };
  const events = await database.read(
    `select seq, ${EVENT_ID}, body from events where duplicate_of is null order by seq`,
  );
  const attempts = await database.read(`
    select job_id as jobId, outcome, detail, run_id as runId from attempts order by job_id, number`);
  const verdicts = await database.read(`
    select seq, ${EVENT_ID}, route, verdict, job_id as holderId from verdicts join events on seq = event_seq`);
  const jobs = await database.read(`
    select id, seq, ${EVENT_ID}, route, state, reason, result, detail, requeued_from as requeuedFrom,
      created_at as madeAt, updated_at as changedAt
    from jobs join events on seq = event_seq order by id`);
  return {
    events,
    verdicts: verdicts.map(tie),
    jobs: jobs.map((job) => ({ ...tie(job), attempts: attempts.filter(({ jobId }) => jobId === job.id) })),
  };
}

export function endingOf({ state, reason, result }) {
  const how = state === "dead-lettered" ? reason : result;
  return how ? `${state} (${how})` : state;
}
