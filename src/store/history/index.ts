import type { StoreBackend } from "../backend.ts";
import type { RunCommand } from "../rules/index.ts";
import { AuditRecords } from "./audit.ts";
import { EventRecords } from "./events.ts";
import { JobRecords } from "./jobs.ts";
import { ReplyRecords } from "./replies.ts";
import { SearchIndex, SearchRecords } from "./search.ts";
import { TraceRecords } from "./trace.ts";

export type { PageRequest, RecordPage } from "../paging.ts";
export { PAYLOAD_REMOVALS } from "../schema/index.ts";
export type { EventRecord, VerdictRecord } from "./events.ts";
export { readTrigger } from "./events.ts";
export type { AttemptRecord, JobFilter, JobRecord, JobRecords } from "./jobs.ts";
export type { EventOnRoute, ReplyRecords, ReplyStatus } from "./replies.ts";
export { MATCHES, type SearchMatch, SHORT_TAIL, WHOLE_MATCHES } from "./search.ts";

/** Reads events and what became of them: lists, search, traces, targets' replies and the audit log. */
export type HistoryStore = ReturnType<typeof createHistoryStore>;

export function createHistoryStore(backend: StoreBackend, run: RunCommand) {
  const index = new SearchIndex(backend);
  return {
    events: new EventRecords(backend, index),
    jobs: new JobRecords(backend, index),
    search: new SearchRecords(backend, index),
    index: index as Pick<SearchIndex, "extend">,
    trace: new TraceRecords(backend),
    replies: new ReplyRecords(backend, run),
    audit: new AuditRecords(backend),
  };
}
