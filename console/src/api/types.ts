// The API's shapes, as its own schemas give them. Nothing here reaches the bundle.
import type { ApiJob } from "../../../src/api/schemas/responses.ts";
import type { MASKED } from "../../../src/operations/masks.ts";

export type { ApiSession } from "../../../src/api/access/session-routes.ts";
export type {
  ApiAlert,
  ApiAlertChannel,
  ApiAlertChannels,
  ApiAlertRule,
  ApiChannelTest,
} from "../../../src/api/endpoints/alerts.ts";
export type { ApiEvaluation, ApiExplanation } from "../../../src/api/endpoints/explain.ts";
export type { ApiEffect, ApiEffectHistoryEntry } from "../../../src/api/endpoints/ledger.ts";
export type { ApiActivity, ApiOverview, ApiRoute, ApiSource } from "../../../src/api/endpoints/overview-schemas.ts";
export type {
  ApiFileCounts,
  ApiIgnoredFile,
  ApiListedFile,
  ApiWaitingFile,
} from "../../../src/api/endpoints/sources.ts";
export type { ApiToken } from "../../../src/api/endpoints/tokens.ts";
export type { ApiFlowRuns, ApiSearchResults, ApiTrace } from "../../../src/api/endpoints/trace.ts";
export type {
  ApiAuditDetail,
  ApiAuditEntry,
  ApiAuditJob,
  ApiDeadLetterGroup,
  ApiDecisionReport,
  ApiEvent,
  ApiJob,
  ApiJobDetail,
  ApiPage,
  ProblemBody,
} from "../../../src/api/schemas/responses.ts";
export type { DecisionAction } from "../../../src/core/job.ts";
export type { TokenScope } from "../../../src/core/token.ts";

export type Masked = typeof MASKED;
export type DeadLetterReason = NonNullable<ApiJob["reason"]>;
