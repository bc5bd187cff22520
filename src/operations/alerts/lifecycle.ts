import type { DeadLetterReason, JobState } from "../../core/job.ts";
import type { AlertContent, AlertRecord, ClearedBecause, MonitoringStore } from "../../store/monitoring/index.ts";
import { oneLine } from "../format.ts";
import type { TaskContext } from "../periodic-task.ts";
import type { ServiceStats } from "../stats.ts";
import { channelId, isBuiltIn } from "./built-in.ts";
import { type AlertCause, type AlertInputs, needsAction, type RuleMatch } from "./causes.ts";
import { type AlertViolation, responseMsOf } from "./rule.ts";
import type { AlertSettings } from "./settings.ts";

/**
 * If this node has not evaluated the alert rules for this long, as when another node held the duty, it does not know
 * what happened meanwhile. So the rules' `for` and `clearAfter` waits start over.
 */
const MAX_GAP_MS = 30_000;
const MAX_TEXT_LENGTH = 500;

/** Replaces the error text of dead letters with these reasons. That text may quote the payload, which no alert may. */
const GENERIC_ERRORS: Partial<Record<DeadLetterReason, string>> = {
  invalid: "The event cannot be read, breaks its contract, or makes an expression fail.",
  conflict: "The event has the id or the content of an earlier one.",
  loop: "Its subject made too many jobs in a short time.",
};

export interface AlertLifecycleOptions extends TaskContext<"monitoring"> {
  settings: AlertSettings;
}

/** Something that is wrong, with the alert rules that have matched it for as long as their `for` setting asks. */
interface DueCause {
  cause: AlertCause;
  matches: RuleMatch[];
  /** The match that gives the alert its name and its summary. */
  primary: RuleMatch;
  since: number;
}

/** Fires an alert for each thing that is newly wrong, updates the alerts whose cause remains, and clears the rest. */
export class AlertLifecycle {
  readonly #options: AlertLifecycleOptions;
  readonly #matchedSince = new Streaks();
  readonly #absentSince = new Streaks();
  #evaluatedAt = Number.NEGATIVE_INFINITY;

  constructor(options: AlertLifecycleOptions) {
    this.#options = options;
  }

  async update(causes: AlertCause[], inputs: AlertInputs): Promise<void> {
    const { clock } = this.#options;
    const isAfterGap = clock.elapsed() - this.#evaluatedAt > MAX_GAP_MS;
    this.#evaluatedAt = clock.elapsed();
    this.#matchedSince.beginEvaluation(isAfterGap);
    this.#absentSince.beginEvaluation(isAfterGap);

    const { firing, stats } = inputs;
    const active = causes.filter(({ matches }) => matches.length > 0);
    const keys = new Set(active.map(({ key }) => key));
    for (const alert of firing.values()) if (!keys.has(alert.key)) await this.#clear(alert, active, stats);
    for (const cause of active) await this.#fireOrUpdate(cause, firing.get(cause.key), inputs);
  }

  async #clear(alert: AlertRecord, active: AlertCause[], stats: ServiceStats): Promise<void> {
    const { store, log } = this.#options;
    const { now } = stats;
    const because = this.#whyCleared(alert, active, stats);
    if (because === "recovered" && now - this.#absentSince.since(alert.key, now) < (alert.clearAfterMs ?? 0)) return;
    const { id: alertId, rule } = alert;
    if (await store.monitoring.alerts.clear(alertId, because)) log.info({ alertId, rule, because }, "alert cleared");
  }

  #whyCleared(alert: AlertRecord, active: AlertCause[], stats: ServiceStats): ClearedBecause {
    const rule = this.#options.settings.rules[alert.rule];
    const watched = rule?.source ?? rule?.route;
    const isInForce = rule?.type === alert.type && (watched === undefined || watched === (alert.source ?? alert.route));
    if (!isInForce && !isBuiltIn(alert.rule)) return "rule-removed";
    return active.some((cause) => supersedes(cause, alert, stats)) ? "superseded" : "recovered";
  }

  async #fireOrUpdate(cause: AlertCause, alert: AlertRecord | undefined, { stats }: AlertInputs): Promise<void> {
    const { store, log, settings } = this.#options;
    const { now } = stats;
    const foundAt = ({ name, concernSince }: RuleMatch) =>
      Math.min(concernSince ?? now, this.#matchedSince.since(`${name} ${cause.key}`, now));
    const isDue = (match: RuleMatch) =>
      alert?.rules?.includes(match.name) || (now - foundAt(match) >= (match.rule.for ?? 0) && !match.isBelowThreshold);
    const due = cause.matches.filter(isDue);
    // A firing alert lasts as long as its cause, even if a reload left only a rule whose `for` wait is not over yet.
    const matches = due.length === 0 && alert ? cause.matches.slice(0, 1) : due;
    const primary = primaryOf(matches, alert);
    if (!primary) return;

    const since = primary.violation.since ?? alert?.facts.since ?? foundAt(primary);
    const channels = this.#channelsOf(cause, matches);
    const told = [...new Set([...(alert?.told ?? []), ...channels])];
    const dueCause = { cause, matches, primary, since };
    const content = { ...(await contentOf(store.monitoring, dueCause, stats, settings.owner)), told };
    if (alert) {
      const hasWorsened = content.needsAction && !alert.needsAction;
      const renotified = matches.filter((match) => hasWorsened || needsNewNotice(match, cause, matches, alert));
      const unnotified = channels.filter((channel) => alert.told && !alert.told.includes(channel));
      const toNotify = new Set([...unnotified, ...this.#channelsOf(cause, renotified)]);
      await store.monitoring.alerts.revise(alert, content, [...toNotify]);
      return;
    }
    const alertId = await store.monitoring.alerts.fire(cause.key, content, channels);
    if (alertId !== undefined) log.warn({ alertId, rule: content.rule, detail: content.summary }, "alert fired");
  }

  /** The channels to notify. The alert about a failing channel is not sent to that same channel. */
  #channelsOf({ concern }: AlertCause, matches: RuleMatch[]): string[] {
    const all = Object.keys(this.#options.settings.channels);
    const wanted = new Set(matches.flatMap(({ rule }) => rule.notify ?? all));
    return [...wanted].filter((name) => concern?.id !== channelId(name));
  }
}

/** Remembers since when each key has been seen in every evaluation, without a break. */
class Streaks {
  #previous = new Map<string, number>();
  #current = new Map<string, number>();

  /** Marks the key as seen, and gives the start of its streak. An evaluation without the key ends the streak. */
  since(key: string, now: number): number {
    const since = this.#previous.get(key) ?? now;
    this.#current.set(key, since);
    return since;
  }

  beginEvaluation(isAfterGap: boolean): void {
    this.#previous = isAfterGap ? new Map() : this.#current;
    this.#current = new Map();
  }
}

/** Picks the matching rule that names the alert: preferably one that needs action, and of those the latest to match. */
function primaryOf(matches: RuleMatch[], alert: AlertRecord | undefined): RuleMatch | undefined {
  const urgent = matches.filter(({ rule }) => rule.needsAction);
  const candidates = urgent.length > 0 ? urgent : matches;
  const newest = candidates.findLast(({ name }) => !alert?.rules?.includes(name));
  return newest ?? candidates.find(({ name }) => name === alert?.rule) ?? candidates.at(-1);
}

/**
 * Whether a firing alert sends this rule's channels another notice. It does if the rule has joined other rules that
 * still match, or if a new dead letter came at least the rule's `window` after the one before.
 */
function needsNewNotice(
  { name, rule }: RuleMatch,
  { concern }: AlertCause,
  matches: RuleMatch[],
  { rules = [], newestAt }: AlertRecord,
): boolean {
  if (!rules.includes(name)) return matches.some((other) => rules.includes(other.name));
  if (!concern?.deadLetters || newestAt === undefined || !rule.check.deadLetters) return false;
  return concern.deadLetters.newestAt - newestAt >= rule.check.deadLetters.newAfterMs;
}

/**
 * Whether an alert about failing deliveries has only turned into this other cause. A failing route has not recovered if
 * it is now paused, or if its jobs have become overdue or dead letters.
 */
function supersedes(
  { concern }: AlertCause,
  { route, type, facts, firedAt }: AlertRecord,
  { routes }: ServiceStats,
): boolean {
  if (!concern || concern.route !== route || facts.reason !== null || facts.stage !== "delivery") return false;
  if (concern.kind === "overdue") return type === "failing";
  const succeededAt = routes.find(({ name }) => name === route)?.lastSuccessAt ?? 0;
  return concern.kind === "paused" || (concern.deadLetters?.newestAt ?? 0) > Math.max(firedAt, succeededAt);
}

/** Builds the alert's current content: its summary, an example job, the size of the queue and its owner. */
async function contentOf(
  monitoring: MonitoringStore,
  { cause, matches, primary, since }: DueCause,
  stats: ServiceStats,
  defaultOwner: string | undefined,
): Promise<AlertContent> {
  const { source, route } = cause;
  const { name, violation } = primary;
  const rule = { ...primary.rule, needsAction: needsAction(cause, matches) };
  const { summary, stage, reason = null } = violation;
  const routes = stats.routes.filter(({ name, settings }) =>
    route === null ? source === null || settings?.sources.includes(source) : name === route,
  );
  const job = route === null ? undefined : await exampleJobOf(monitoring, route, violation);
  const jobError = job?.reason ? (GENERIC_ERRORS[job.reason] ?? job.detail) : job?.attemptDetail;
  const count = (...states: JobState[]) =>
    routes.flatMap(({ jobs }) => states.map((state) => jobs[state] ?? 0)).reduce((sum, jobs) => sum + jobs, 0);
  const routeOwner = route === null ? null : routes[0]?.settings?.owner;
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
      runId: shortLine(job?.runId),
      retries: job ? Math.max(0, job.attempts - 1) : null,
      error: shortLine(violation.error ?? jobError),
      reason,
      queue: { queued: count("queued"), underWay: count("processing", "waiting"), deadLetters: count("dead-lettered") },
    },
    path: pathOf(cause, reason),
    needsAction: rule.needsAction,
    owner: shortLine(rule.owner ?? routeOwner ?? defaultOwner),
    respondWithinMs: responseMsOf(rule),
    rules: matches.map(({ name }) => name),
    clearAfterMs: Math.max(...matches.map(({ rule }) => rule.clearAfter ?? 0)),
    newestAt: cause.concern?.deadLetters?.newestAt,
  };
}

async function exampleJobOf(monitoring: MonitoringStore, route: string, { reason, example }: AlertViolation) {
  let id: number | undefined;
  if (reason) id = (await monitoring.backlog.newestDeadLetters({ route, reason }, 1))[0]?.jobId;
  else id = example === "last-failed" ? await monitoring.examples.lastFailed(route) : example;
  return id === undefined ? undefined : monitoring.examples.job(id);
}

function pathOf({ source, route, concern }: AlertCause, reason: DeadLetterReason | null): string {
  if (concern?.kind === "effects") return "/ledger?status=outcome-unknown";
  if (route === null) return source === null ? "/alerts" : `/sources/${encodeURIComponent(source)}`;
  return reason ? `/dead-letters?${new URLSearchParams({ route, reason })}` : `/routes/${encodeURIComponent(route)}`;
}

function shortLine(text: string | null | undefined): string | null {
  return text ? oneLine(text.slice(0, MAX_TEXT_LENGTH)) : null;
}
