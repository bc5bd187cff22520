// The store keeps a summary of each subject. To check it, these invariants keep no summary, and go back over all
// earlier commits.

import { hasSubjectGates } from "../features.mjs";
import { failsCondition } from "../scenario.mjs";
import { arrivals, struck } from "./common.mjs";
import { hasBeenInDoubt, takerOf, wasTakenOver } from "./identity.mjs";

function isToBeFiltered(run, { seq, route, event }) {
  if (failsCondition(route, event)) return true;
  if (event.entityId === null) return false;
  const { dropStale, changed, key } = route.settings;
  const earlier = earlierOfSubject(run, route, event);
  const isStale = (one, before) => Boolean(dropStale) && before.some(({ version }) => version > one.version);
  if (isStale(event, earlier)) return true;
  if (!changed || (key && event.invoice === null)) return false;
  if (
    run.records.jobs.some((job) => job.route === route && wasTakenOver(job) && takerOf(job, run.records)?.seq === seq)
  )
    return false;

  const since = rememberedSince(run, route, event);
  const seen = earlier
    .filter((one, index) => !isStale(one, earlier.slice(0, index)))
    .filter((one) => run.history.stored.get(one).place >= since);
  if (event.status === undefined) return seen.length > 0;
  return seen.findLast(({ status }) => status !== undefined)?.status === event.status;
}

/** A subject's values are forgotten when its latest job, which had a key and no effect, is discarded. */
function rememberedSince({ history, records }, route, event) {
  const placeOf = (one) => history.stored.get(one).place;
  const jobs = records.jobs.filter((job) => job.route === route && job.event.entityId === event.entityId);
  const latestBy = (place) => jobs.findLast((job) => isMade(job) && placeOf(job.event) < place);
  const places = jobs
    .filter((job) => route.settings.key && job.state === "discarded" && !hasBeenInDoubt(job, records))
    .filter((job) => latestBy(history.discards.get(job.id))?.seq === job.seq)
    .map((job) => history.discards.get(job.id));
  return Math.max(0, ...places.filter((place) => place <= placeOf(event)));
}

/** A duplicate changes nothing that a route remembers. */
function earlierOfSubject({ history, records }, route, event) {
  const duplicates = records.verdicts.filter((fate) => fate.route === route && fate.verdict === "duplicate");
  return [...history.stored.keys()]
    .slice(0, history.stored.get(event).place)
    .filter((other) => other.entityId === event.entityId && !duplicates.some((fate) => fate.event === other));
}

export function* wrongFilters(run) {
  for (const fate of [...run.records.verdicts, ...run.records.jobs]) {
    const { verdict, eventId, event, route } = fate;
    if (verdict === "duplicate") continue;
    if ((verdict === "filtered") !== isToBeFiltered(run, fate)) {
      yield `${eventId} was ${verdict ? "" : "not "}filtered on ${route.name}.`;
    }
    const needsSubject = !verdict && hasSubjectGates(route) && fate.requeuedFrom === null;
    if (needsSubject && event.entityId === null && fate.reason !== "invalid")
      yield `${eventId} passed with no subject.`;
  }
}

/** A period that had passed is not brought back by setting the clock back. */
export function* wrongLoops(run) {
  const { scenario, history, records } = run;
  for (const job of records.jobs.filter(isJudged)) {
    const { loop } = scenario.configuration.routes[job.route.name];
    const { time, at } = history.stored.get(job.event);
    const recent = earlierJobs(job, records).filter(
      (other) => !replacesAnother(other, records) && time - history.stored.get(other.event).time < loop?.perMs,
    );
    const isOver = recent.length >= loop?.limit && !replacesAnother(job, records);
    if (job.reason === "loop" && !isOver) yield `Job ${job.id} was taken for a loop after ${recent.length} jobs.`;
    if (job.reason !== "loop" && isOver && !struck(history, "clock set back", 0, at)) {
      yield `Job ${job.id} was made although its subject had made ${recent.length} lately.`;
    }
  }
}

export function* wrongSupersessions({ history, records }) {
  for (const job of records.jobs.filter(wasReplaced)) {
    // A call that met a switched-off flow is no attempt.
    const calls = arrivals(history, job.route).filter((call) => call.jobId === job.id && !call.metSwitchedOff);
    if (calls.length > 0 || job.attempts.length > 0) yield `Job ${job.id} was superseded after an attempt.`;
    if (!successorOf(job, records)) yield `Job ${job.id} was superseded, and no later job took its place.`;
  }
}

export function* brokenBursts(run) {
  const { history, records } = run;
  for (const job of records.jobs.filter((one) => one.route.settings.debounce && isMade(one))) {
    const { quietAt, since } = burstOf(job, run);
    if (struck(history, "clock", since, quietAt)) continue;
    const early = arrivals(history, job.route).find((call) => call.jobId === job.id && call.arrivedAt < quietAt);
    if (early) yield `${early.name} came before the subject of job ${job.id} had been quiet.`;

    const next = records.jobs.find((other) => isMade(other) && earlierJobs(other, records).at(-1) === job);
    if (next && history.stored.get(next.event).at < quietAt && job.state !== "superseded") {
      yield `Job ${next.id} came in the same burst as job ${job.id}, and did not supersede it.`;
    }
  }
}

/** When the job is due, and the time since which the clock must have run evenly for that to hold. */
function burstOf(job, run) {
  const { waitMs, maxWaitMs } = run.scenario.configuration.routes[job.route.name].debounce;
  const { at } = run.history.stored.get(job.event);
  const previous = earlierJobs(job, run.records).at(-1);
  const before = previous && successorOf(previous, run.records) === job ? burstOf(previous, run) : undefined;
  const endsAt = before && at < before.endsAt ? before.endsAt : at + maxWaitMs;
  return { endsAt, quietAt: Math.min(at + waitMs, endsAt), since: before?.since ?? at };
}

function successorOf(job, { jobs }) {
  if (!wasReplaced(job)) return undefined;
  const { debounce, onDuplicate } = job.route.settings;
  return jobs
    .filter((other) => other.route === job.route && other.id > job.id && other.madeAt === job.changedAt)
    .filter(isMade)
    .find(
      ({ work, event }) =>
        (onDuplicate === "replace" && work === job.work) || (debounce && event.entityId === job.event.entityId),
    );
}

function wasReplaced(job) {
  return job.state === "superseded" && !wasTakenOver(job);
}

function replacesAnother(job, records) {
  return records.jobs.some((other) => successorOf(other, records) === job);
}

function earlierJobs({ id, route, event }, { jobs }) {
  return jobs.filter(
    (job) => job.route === route && job.id < id && job.event.entityId === event.entityId && isMade(job),
  );
}

/** Whether the event came as far as the loop breaker. A reprocessed job does not pass the gates. */
function isJudged({ requeuedFrom, reason }) {
  return requeuedFrom === null && reason !== "invalid";
}

function isMade(job) {
  return isJudged(job) && job.reason !== "loop";
}
