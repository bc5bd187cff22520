import type { Engine } from "../engine.ts";
import { AlertExamples } from "./alert-examples.ts";
import { AlertRecords } from "./alerts.ts";
import { ConcernRecords } from "./concerns.ts";
import { BacklogRecords } from "./holdups.ts";
import { MarkRecords } from "./marks.ts";
import { NoticeRecords } from "./notices.ts";
import { RefusalRecords } from "./refusals.ts";
import { TallyRecords } from "./tallies.ts";

export type { AlertContent, AlertRecord, ClearedBecause } from "./alerts.ts";
export { HOLD_CONCERN_MS, type ReportedConcern } from "./concerns.ts";
export { type DeadLetterGroup, MOST_JOBS_READ, type Oldest, type RetriedJob } from "./holdups.ts";
export { lastEventMark, lastSuccessMark, lastVisitMark } from "./marks.ts";
export type { ClaimedNotice, Health, NoticeEnding, NoticeKind } from "./notices.ts";
export { keyOfRefusal, type Refusal, type RefusalName } from "./refusals.ts";
export {
  NO_ROUTE_TALLY,
  NO_SOURCE_TALLY,
  type RouteTally,
  type SourceTally,
  type Tallies,
} from "./tallies.ts";

/** What charts, concerns and alerts are made from, and the alerts themselves. */
export type MonitoringStore = ReturnType<typeof createMonitoringStore>;

export function createMonitoringStore(engine: Engine) {
  return {
    tallies: new TallyRecords(engine),
    marks: new MarkRecords(engine),
    holdups: new BacklogRecords(engine.sql),
    concerns: new ConcernRecords(engine),
    refusals: new RefusalRecords(engine),
    alerts: new AlertRecords(engine),
    examples: new AlertExamples(engine.sql),
    notices: new NoticeRecords(engine),
  };
}
