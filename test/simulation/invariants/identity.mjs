import { struck } from "./common.mjs";

/** An event that was dropped for the sake of work that had already failed without effect is lost. */
export function* keysHeldInVain({ history, records, scenario }) {
  // With copies, the history does not say when each was stored.
  if (scenario.repeats !== "same id") return;
  for (const { verdict, event, eventId, holderId } of records.verdicts) {
    const holder = records.jobs.find(({ id }) => id === holderId);
    if (verdict !== "duplicate" || !["dead-lettered", "discarded"].includes(holder.state)) continue;
    const { time } = history.stored.get(event);
    if (holder.changedAt < time && !struck(history, "clock", 0, Infinity) && !hasBeenInDoubt(holder, records)) {
      yield `${eventId} was dropped as a duplicate of job ${holder.id}, which had failed without effect.`;
    }
  }
}

export function* wrongTakeovers({ history, records }) {
  for (const job of records.jobs.filter(wasTakenOver)) {
    const ownJobs = jobsOfItsEvent(job, records).map(({ id }) => id);
    const call = history.calls.find(({ jobId, tookEffect }) => tookEffect && ownJobs.includes(jobId));
    if (call) yield `Job ${job.id} gave up its key, although ${call.name} took effect.`;
    if (!takerOf(job, records)) yield `The dead letter ${job.id} was closed, and no later job took its key.`;
  }
}

/** Only a copy can be a conflict, and a copy that no other gate stops must be a conflict. */
export function* wrongConflicts({ records }) {
  for (const job of records.jobs.filter(({ requeuedFrom }) => requeuedFrom === null)) {
    if (job.reason === "conflict" && !job.isCopy) yield `Job ${job.id} is a conflict, but its event is the first.`;
    if (job.isCopy && !job.route.settings.key && job.reason !== "conflict") {
      yield `Job ${job.id} is of a copy, and was not held as a conflict.`;
    }
  }
}

/** A superseded job that has a reason was a dead letter. */
export function wasTakenOver({ state, reason }) {
  return state === "superseded" && reason !== null;
}

export function takerOf(job, { jobs }) {
  return jobs.find((other) => other.work === job.work && other.id > job.id && other.madeAt === job.changedAt);
}

export function hasBeenInDoubt(job, records) {
  return jobsOfItsEvent(job, records).some(
    ({ reason, attempts }) =>
      reason === "outcome-unknown" || attempts.some(({ outcome }) => outcome === "unknown" || outcome === "pending"),
  );
}

function jobsOfItsEvent({ seq, route }, { jobs }) {
  return jobs.filter((job) => job.seq === seq && job.route === route);
}
