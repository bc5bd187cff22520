import type { StoreBackend } from "../engine.ts";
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

/** What came in and what became of it, as lists, search, traces and the audit log show it. */
export type HistoryStore = ReturnType<typeof createHistoryStore>;

export function createHistoryStore(engine: StoreBackend, run: RunCommand) {
  const index = new SearchIndex(engine);
  return {
    events: new EventRecords(engine, index),
    jobs: new JobRecords(engine, index),
    search: new SearchRecords(engine, index),
    index: index as Pick<SearchIndex, "extend">,
    trace: new TraceRecords(engine),
    replies: new ReplyRecords(engine, run),
    audit: new AuditRecords(engine),
  };
}
