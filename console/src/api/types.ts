// The API's shapes, as its own schemas give them. Nothing here reaches the bundle.
import type { Job } from "../../../src/api/schemas/responses.ts";
import type { MASKED } from "../../../src/operations/masks.ts";

export type { Session } from "../../../src/api/access/session-routes.ts";
export type { Alert, AlertChannel, AlertChannels, AlertRule, ChannelTest } from "../../../src/api/endpoints/alerts.ts";
export type { Evaluation, Explanation } from "../../../src/api/endpoints/explain.ts";
export type { Activity, Overview, Route, Source } from "../../../src/api/endpoints/overview-schemas.ts";
export type { FileCounts, IgnoredFile, ListedFile, WaitingFile } from "../../../src/api/endpoints/sources.ts";
export type { Token } from "../../../src/api/endpoints/tokens.ts";
export type { Hits, Runs, Trace } from "../../../src/api/endpoints/trace.ts";
export type { Effect, HistoryEntry } from "../../../src/api/schemas/ledger.ts";
export type {
  AuditDetail,
  AuditEntry,
  AuditJob,
  DeadLetterGroup,
  DecisionReport,
  Event,
  Job,
  JobDetail,
  Page,
  ProblemBody,
} from "../../../src/api/schemas/responses.ts";
export type { DecisionAction } from "../../../src/core/job.ts";
export type { TokenScope } from "../../../src/core/token.ts";

export type Masked = typeof MASKED;
export type DeadLetterReason = NonNullable<Job["reason"]>;
