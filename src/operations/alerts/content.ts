import type { DeadLetterReason, JobState } from "../../core/job.ts";
import type { AlertContent, MonitoringStore } from "../../store/monitoring/index.ts";
import type { ServiceStats } from "../vitals.ts";
import { type AlertCause, needsAction, type RuleMatch } from "./causes.ts";
import type { AlertRule, RuleViolation } from "./rules/rule.ts";
import { oneLine } from "./words.ts";

const USUAL_RESPONSE_MS = 3_600_000;
const LONGEST_TEXT = 500;

/** These jobs' own details are about their events, and an alert goes where a payload must not. */
const IN_GENERAL: Partial<Record<DeadLetterReason, string>> = {
  invalid: "The event cannot be read, breaks its contract, or makes an expression fail.",
  conflict: "The event has the id or the content of an earlier one.",
  loop: "Its subject made too many jobs in a short time.",
};

export function responseMsOf({ respondWithin, needsAction }: AlertRule): number | null {
  return respondWithin ?? (needsAction ? USUAL_RESPONSE_MS : null);
}

/** A cause, with the grounds for its alert that hold now. */
interface Case {
  cause: AlertCause;
  grounds: RuleMatch[];
  /** The one that gives the alert its name and its words. */
  lead: RuleMatch;
  since: number;
}

/** What the alert for a cause says now. */
export async function contentOf(
  monitoring: MonitoringStore,
  { cause, grounds, lead, since }: Case,
  vitals: ServiceStats,
  usualOwner: string | undefined,
): Promise<AlertContent> {
  const { source, route } = cause;
  const { name, finding } = lead;
  const rule = { ...lead.rule, needsAction: needsAction(cause, grounds) };
  const { summary, stage, reason = null } = finding;
  const routes = vitals.routes.filter(({ name, layout }) =>
    route === null ? source === null || layout?.sources.includes(source) : name === route,
  );
  const job = route === null ? undefined : await exampleOf(monitoring, route, finding);
  const jobError = job?.reason ? (IN_GENERAL[job.reason] ?? job.detail) : job?.attemptDetail;
  const count = (...states: JobState[]) =>
    routes.flatMap(({ jobs }) => states.map((state) => jobs[state] ?? 0)).reduce((sum, jobs) => sum + jobs, 0);
  const routeOwner = route === null ? null : routes[0]?.layout?.owner;
  return {
    rule: name,
    type: rule.type,
    source,
    route,
    summary: oneLine(summary),
    facts: {
      stage,
      since,
      jobId: job?.id ?? null,
      eventSeq: job?.eventSeq ?? null,
      runId: plain(job?.runId),
      retries: job ? Math.max(0, job.attempts - 1) : null,
      error: plain(finding.error ?? jobError),
      reason,
      queue: { queued: count("queued"), underWay: count("processing", "waiting"), deadLetters: count("dead-lettered") },
    },
    path: pathOf(cause, reason),
    needsAction: rule.needsAction,
    owner: plain(rule.owner ?? routeOwner ?? usualOwner),
    respondWithinMs: responseMsOf(rule),
    rules: grounds.map(({ name }) => name),
    clearAfterMs: Math.max(...grounds.map(({ rule }) => rule.clearAfter ?? 0)),
    newestAt: cause.concern?.letters?.newestAt,
  };
}

async function exampleOf(monitoring: MonitoringStore, route: string, { reason, example }: RuleViolation) {
  let id: number | undefined;
  if (reason) id = (await monitoring.holdups.newestDeadLetters({ route, reason }, 1))[0]?.jobId;
  else id = example === "last-failed" ? await monitoring.examples.lastFailed(route) : example;
  return id === undefined ? undefined : monitoring.examples.job(id);
}

function pathOf({ source, route, concern }: AlertCause, reason: DeadLetterReason | null): string {
  if (concern?.kind === "effects") return "/ledger?status=outcome-unknown";
  if (route === null) return source === null ? "/alerts" : `/sources/${encodeURIComponent(source)}`;
  return reason ? `/dead-letters?${new URLSearchParams({ route, reason })}` : `/routes/${encodeURIComponent(route)}`;
}

function plain(text: string | null | undefined): string | null {
  return text ? oneLine(text.slice(0, LONGEST_TEXT)) : null;
}
