// On an ordered route, the jobs of one subject form a lane, in which only one is not blocked.
import { LIVE_STATES } from "../../core/job.ts";
import type { Draft } from "../commit/draft.ts";
import type { DraftLane, JobRow } from "../commit/draft-jobs.ts";
import { placeOf } from "./jobs.ts";

/** Gives the turn to the right job in each lane that has changed. */
export function unblockLanes(draft: Draft): void {
  for (const lane of draft.jobs.takeChangedLanes()) unblockLane(draft, lane);
  // Passing a turn calls for no further pass.
  draft.jobs.takeChangedLanes();
}

/** If no job of the lane is unblocked, the first is. One that has not begun gives way to an earlier one that was reprocessed. */
function unblockLane(draft: Draft, lane: DraftLane): void {
  const isInLane = (job: JobRow) => job.route === lane.route && job.lane === lane.subject && holdsAPlace(job);
  const jobs = draft.jobs.headOf(lane, isInLane).sort((a, b) => placeOf(a) - placeOf(b));
  const active = jobs.find((job) => job.blocked === 0);
  const next = jobs.find((job) => job.blocked === 1);
  if (!next) return;
  if (active) {
    if (active.state !== "queued" || active.attempts > 0 || placeOf(active) < placeOf(next)) return;
    draft.jobs.update(active, { blocked: 1 });
  }
  draft.jobs.update(next, { blocked: 0 });
}

/** A dead letter in doubt may have taken effect, so later jobs wait for the decision on it. Other dead letters let them by. */
function holdsAPlace({ state, reason }: JobRow): boolean {
  return LIVE_STATES.includes(state) || (state === "dead-lettered" && reason === "outcome-unknown");
}
