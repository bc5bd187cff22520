// The small writes that share the queue's commits: journals, download and reply links, and the ids of new snapshots.
import type { Lease } from "../../core/job.ts";
import type { Draft } from "../commit/draft.ts";
import { QUERIES } from "../commit/queries.ts";
import { leaseLost } from "../problems.ts";
import type { RowOf } from "../schema/index.ts";
import { leasedJob } from "./leases.ts";

export function appendToJournal(draft: Draft, input: { lease: Lease; number: number; entry: string }): null {
  const job = leasedJob(draft, input.lease);
  if (!job) throw leaseLost();
  // A stored entry with this number may be overwritten: the worker read the journal under the same lease, so it can
  // only be from an earlier try of this write.
  const { event_seq, route } = job;
  draft.rows.put("journal_entries", { event_seq, route, number: input.number, body: Buffer.from(input.entry) });
  return null;
}

export function noteInJournal(draft: Draft, { lease, name, text }: { lease: Lease; name: string; text: string }): null {
  // A note may come after its job has ended. It is dropped if the payload is gone, so that it cannot bring back erased
  // data.
  const seq = draft.jobs.find(lease.jobId)?.event_seq ?? draft.read(QUERIES.eventOfJob, lease.jobId)[0]?.seq;
  if (seq !== undefined) {
    draft.rows.put("journal_notes", { event_seq: seq, route: lease.route, name, body: Buffer.from(text) });
  }
  return null;
}

/** Stores a download link, and gives the store's time. */
export function addDownload(draft: Draft, link: RowOf<"downloads">): number {
  draft.rows.add("downloads", link);
  return draft.now;
}

export function addReplyLink(draft: Draft, link: RowOf<"reply_links">): null {
  draft.rows.add("reply_links", link);
  return null;
}

export function reserveSnapshots(
  draft: Draft,
  { source, ids, forMs }: { source: string; ids: string[]; forMs: number },
): null {
  for (const id of ids) draft.rows.add("loose_snapshots", { id, source, due_at: draft.now + forMs });
  return null;
}
