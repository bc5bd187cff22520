import type { DeadLetterReason, JobState } from "../../core/job.ts";
import type { AlertContent, AlertRecord, ClearedBecause, MonitoringStore } from "../../store/monitoring/index.ts";
import { oneLine } from "../format.ts";
import type { TaskContext } from "../periodic-task.ts";
import type { ServiceStats } from "../stats.ts";
import { channelId } from "./alerts.ts";
import { isBuiltIn } from "./built-in.ts";
import { type AlertCause, type AlertInputs, needsAction, type RuleMatch } from "./causes.ts";
import type { AlertRule, RuleViolation } from "./rule.ts";
import type { AlertSettings } from "./settings.ts";

export interface AlertLifecycleOptions extends TaskContext<"monitoring"> {
  settings: AlertSettings;
}

/** After this long without a look, as when another node had the duty, nothing is known to have lasted. */
const LONGEST_GAP_MS = 30_000;

/** Remembers since when each of some things has been so in every look. */
class Streaks {
  #before = new Map<string, number>();
  #present = new Map<string, number>();

  /** A thing that is not asked about in one look begins anew in the next. */
  since(key: string, now: number): number {
    const since = this.#before.get(key) ?? now;
    this.#present.set(key, since);
    return since;
  }

  beginLook(isAfterGap: boolean): void {
    this.#before = isAfterGap ? new Map() : this.#present;
    this.#present = new Map();
  }
}

/** Keeps the alerts in step with their causes: it fires the new, revises those that last, and clears those that ended. */
export class AlertLifecycle {
  readonly #options: AlertLifecycleOptions;
  readonly #found = new Streaks();
  readonly #gone = new Streaks();
  #lookedAt = Number.NEGATIVE_INFINITY;

  constructor(options: AlertLifecycleOptions) {
    this.#options = options;
  }

  async follow(causes: AlertCause[], situation: AlertInputs): Promise<void> {
    const { clock } = this.#options;
    const isAfterGap = clock.elapsed() - this.#lookedAt > LONGEST_GAP_MS;
    this.#lookedAt = clock.elapsed();
    this.#found.beginLook(isAfterGap);
    this.#gone.beginLook(isAfterGap);

    const { firing, vitals } = situation;
    const standing = causes.filter(({ grounds }) => grounds.length > 0);
    const keys = new Set(standing.map(({ key }) => key));
    for (const alert of firing.values()) if (!keys.has(alert.key)) await this.#clear(alert, standing, vitals);
    for (const cause of standing) await this.#raise(cause, firing.get(cause.key), situation);
  }

  async #clear(alert: AlertRecord, standing: AlertCause[], vitals: ServiceStats): Promise<void> {
    const { store, log } = this.#options;
    const { now } = vitals;
    const because = this.#whyOver(alert, standing, vitals);
    if (because === "recovered" && now - this.#gone.since(alert.key, now) < (alert.clearAfterMs ?? 0)) return;
    const { id: alertId, rule } = alert;
    if (await store.monitoring.alerts.clear(alertId, because)) log.info({ alertId, rule, because }, "alert cleared");
  }

  #whyOver(alert: AlertRecord, standing: AlertCause[], vitals: ServiceStats): ClearedBecause {
    const rule = this.#options.settings.rules[alert.rule];
    const watched = rule?.source ?? rule?.route;
    const isInForce = rule?.type === alert.type && (watched === undefined || watched === (alert.source ?? alert.route));
    if (!isInForce && !isBuiltIn(alert.rule)) return "rule-removed";
    return standing.some((cause) => takesOver(cause, alert, vitals)) ? "superseded" : "recovered";
  }

  async #raise(cause: AlertCause, alert: AlertRecord | undefined, { vitals }: AlertInputs): Promise<void> {
    const { store, log, settings } = this.#options;
    const { now } = vitals;
    const foundAt = ({ name, heldSince }: RuleMatch) =>
      Math.min(heldSince ?? now, this.#found.since(`${name} ${cause.key}`, now));
    const isDue = (ground: RuleMatch) =>
      alert?.rules?.includes(ground.name) ||
      (now - foundAt(ground) >= (ground.rule.for ?? 0) && !ground.isBelowThreshold);
    const due = cause.grounds.filter(isDue);
    // An alert lasts as long as its cause, even if a reload has given that to a rule which would not have fired yet.
    const grounds = due.length === 0 && alert ? cause.grounds.slice(0, 1) : due;
    const lead = leadOf(grounds, alert);
    if (!lead) return;

    const since = lead.finding.since ?? alert?.facts.since ?? foundAt(lead);
    const channels = this.#channelsOf(cause, grounds);
    const told = [...new Set([...(alert?.told ?? []), ...channels])];
    const content = {
      ...(await contentOf(store.monitoring, { cause, grounds, lead, since }, vitals, settings.owner)),
      told,
    };
    if (alert) {
      const hasWorsened = content.needsAction && !alert.needsAction;
      const hasNews = grounds.filter((ground) => hasWorsened || isNews(ground, cause, grounds, alert));
      const untold = channels.filter((channel) => alert.told && !alert.told.includes(channel));
      await store.monitoring.alerts.revise(alert, content, [
        ...new Set([...untold, ...this.#channelsOf(cause, hasNews)]),
      ]);
      return;
    }
    const alertId = await store.monitoring.alerts.fire(cause.key, content, channels);
    if (alertId !== undefined) log.warn({ alertId, rule: content.rule, detail: content.summary }, "alert fired");
  }

  /** A channel that is failing is not told so itself. */
  #channelsOf({ concern }: AlertCause, grounds: RuleMatch[]): string[] {
    const all = Object.keys(this.#options.settings.channels);
    const wanted = new Set(grounds.flatMap(({ rule }) => rule.notify ?? all));
    return [...wanted].filter((name) => concern?.id !== channelId(name));
  }
}

/** The ground that gives the alert its name and its words: the last to arise, among those that need action if any do. */
function leadOf(grounds: RuleMatch[], alert: AlertRecord | undefined): RuleMatch | undefined {
  const urgent = grounds.filter(({ rule }) => rule.needsAction);
  const candidates = urgent.length > 0 ? urgent : grounds;
  const arisen = candidates.findLast(({ name }) => !alert?.rules?.includes(name));
  return arisen ?? candidates.find(({ name }) => name === alert?.rule) ?? candidates.at(-1);
}

/** Whether channels that know of the alert are told again: a further rule now holds, or dead letters have begun anew. */
function isNews(
  { name, rule }: RuleMatch,
  { concern }: AlertCause,
  grounds: RuleMatch[],
  { rules = [], newestAt }: AlertRecord,
) {
  if (!rules.includes(name)) return grounds.some((other) => rules.includes(other.name));
  if (!concern?.letters || newestAt === undefined || !rule.check.letters) return false;
  return concern.letters.newestAt - newestAt >= rule.check.letters.newAfterMs;
}

/** A route's trouble has not ended if it has only turned into a pause, or its jobs into overdue ones or dead letters. */
function takesOver(
  { concern }: AlertCause,
  { route, type, facts, firedAt }: AlertRecord,
  { routes }: ServiceStats,
): boolean {
  if (!concern || concern.route !== route || facts.reason !== null || facts.stage !== "delivery") return false;
  if (concern.kind === "overdue") return type === "failing";
  const succeededAt = routes.find(({ name }) => name === route)?.lastSuccessAt ?? 0;
  return concern.kind === "paused" || (concern.letters?.newestAt ?? 0) > Math.max(firedAt, succeededAt);
}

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
