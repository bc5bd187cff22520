// What all alert rules share: their common settings, and the measurements that they are evaluated on.
import { z } from "zod";
import type { Concern, ConcernName } from "../../core/concern.ts";
import type { DeadLetterReason } from "../../core/job.ts";
import { isStartingReason } from "../../core/observer.ts";
import { duration, writeDuration } from "../../core/settings.ts";
import { HOUR_MS, MINUTE_MS } from "../../core/time-units.ts";
import {
  type AlertContent,
  type MonitoringStore,
  NO_ROUTE_TALLY,
  type RouteTally,
} from "../../store/monitoring/index.ts";
import type { Layout, RouteStats, SourceStats } from "../stats.ts";

const DEFAULT_RESPONSE_MS = HOUR_MS;

/** The time that ended `agoMs` ago, or else that ends now. */
interface TallyWindow {
  lengthMs: number;
  agoMs?: number;
}

/** How things stand at one time. It is all that a rule sees. */
export interface RuleMeasurements {
  now: number;
  freeDiskBytes: number | null;
  /** The totals of a span that the rule has listed. */
  tally(route: string, window: TallyWindow): RouteTally;
  /** When a rule that `countsFromStart` first watched this source or route. */
  watchedSince(kind: "source" | "route", name: string): number;
}

/** What a rule has found wrong. */
export interface RuleViolation {
  summary: string;
  stage: AlertContent["facts"]["stage"];
  /** If it is left out, the trouble began when it was first seen. */
  since?: number | null;
  /** The concern that tells of the same trouble, if there can be one. The two are then one line and one alert. */
  cause?: ConcernName;
  /** The rule's measure has fallen, but its cause has not ended. This keeps an alert firing, and fires none. */
  isBelowThreshold?: boolean;
  /** Of the dead letters that it is about. */
  reason?: DeadLetterReason | undefined;
  error?: string | undefined;
  /** The job to name. For the dead letters of a `reason`, it is their newest. */
  example?: number | "last-failed" | undefined;
}

type Violations = RuleViolation | RuleViolation[] | undefined;

/** The pure part of a rule. */
type RuleCheck = {
  /** What it looks for, in a sentence. */
  condition: string;
  windows?: TallyWindow[];
  countsFromStart?: boolean;
  /** Whether the rule's keys, and not the built-in rule's, say who is told of this concern and when. */
  tunes?(concern: Concern): boolean;
  /** For dead letters: the least number that fires, and the gap after which one more is told of anew. */
  deadLetters?: { minimum: number; newAfterMs: number };
  /** The kind of concern for which its own threshold stands. */
  replaces?: Concern["kind"];
  /** The age at which it fires. A short one makes the rounds come faster. */
  afterMs?: number | undefined;
} & (
  | { about: "source"; evaluate(source: SourceStats, measurements: RuleMeasurements): Violations }
  | { about: "route"; evaluate(route: RouteStats, measurements: RuleMeasurements): Violations }
  | { about: "service"; evaluate(measurements: RuleMeasurements): Violations }
  | { about: "concerns" }
);

type CommonSettings = z.output<z.ZodObject<ReturnType<typeof ruleKeys>>> & {
  type: string;
  source?: string | undefined;
  route?: string | undefined;
};

export type AlertRule = CommonSettings & { check: RuleCheck };

export const owner = z.string().min(1).max(200);
export const route = z.string().optional().describe("The route to watch. By default, each of them separately.");

/** Tallies are by the minute, and are kept for a day. */
export const tallyDuration = duration.refine(
  (ms) => ms >= MINUTE_MS && ms <= 12 * HOUR_MS,
  "Counts are kept by the minute, for a day. Make this between 1m and 12h.",
);

/** The keys of every rule. A rule whose measure can hover about its threshold gives itself waits. */
export function ruleKeys(waits: { for?: string; clearAfter?: string } = {}) {
  const wait = (fallback: string | undefined) => (fallback ? duration.prefault(fallback) : duration.optional());
  return {
    notify: z
      .union([z.string().transform((name) => [name]), z.array(z.string())])
      .optional()
      .describe("The channel, or the list of channels, to tell. By default, all of them."),
    owner: owner.optional().describe("Who answers for it. By default, the route's owner, or else alerts.owner."),
    needsAction: z.boolean().default(true).describe("Whether someone has to act. If not, it is for information."),
    respondWithin: duration.optional().describe("How soon someone should acknowledge it: 1h if it needs action."),
    for: wait(waits.for).describe("How long the condition must last before the alert fires."),
    clearAfter: wait(waits.clearAfter).describe("How long the condition must be gone before the alert clears."),
  };
}

/** Makes a type of rule from its settings, and the function that says what they mean. */
export function ruleType<Settings extends z.ZodType<CommonSettings>>(
  settings: Settings,
  checkOf: (settings: z.output<Settings>) => RuleCheck,
) {
  return settings.transform((given): AlertRule => ({ ...given, check: checkOf(given) }));
}

export function conditionOf(rule: AlertRule): string {
  return rule.for ? `${rule.check.condition} It must last for ${writeDuration(rule.for)}.` : rule.check.condition;
}

export function responseMsOf({ respondWithin, needsAction }: AlertRule): number | null {
  return respondWithin ?? (needsAction ? DEFAULT_RESPONSE_MS : null);
}

export function stageOf({ kind, id, source, route }: ConcernName): RuleViolation["stage"] {
  if (kind === "effects") return "review";
  if (kind === "disk") return "storage";
  if (kind === "stalled") return "queue";
  if (source !== undefined || kind === "refusals" || isStartingReason(id ?? null)) return "intake";
  return route === undefined ? "monitoring" : "delivery";
}

/** The one that the rule names, or else all. */
export function coveredBy<Subject extends { name: string }>(rule: AlertRule, subjects: Subject[]): Subject[] {
  const named = rule.source ?? rule.route;
  return subjects.filter(({ name }) => named === undefined || name === named);
}

/** Stores when each source and route was first watched, so that a restart does not start its silence anew. */
export function markWatchStart(monitoring: MonitoringStore, layout: Layout, rules: AlertRule[]): Promise<void> {
  const marks = rules
    .filter(({ check }) => check.countsFromStart)
    .flatMap((rule) =>
      coveredBy<{ name: string }>(rule, rule.check.about === "source" ? layout.sources : layout.routes).map(
        ({ name }) => watchMark(rule.check.about, name),
      ),
    );
  return monitoring.marks.start([...new Set(marks)]);
}

/** Reads what these rules need besides the vitals, and no more. */
export async function measure(
  monitoring: MonitoringStore,
  rules: AlertRule[],
  now: number,
  freeDiskBytes: () => number | null,
): Promise<RuleMeasurements> {
  const marks = rules.some(({ check }) => check.countsFromStart) ? await monitoring.marks.all() : undefined;
  const tallies = new Map<string, Map<string, RouteTally>>();
  for (const window of rules.flatMap(({ check }) => check.windows ?? [])) {
    if (tallies.has(keyOfWindow(window))) continue;
    const end = now - (window.agoMs ?? 0);
    // The minute in which an earlier span ends belongs to the span after it.
    const until = window.agoMs ? end - (end % MINUTE_MS) : undefined;
    const { routes } = await monitoring.tallies.totals({ step: MINUTE_MS, since: end - window.lengthMs, until });
    tallies.set(keyOfWindow(window), routes);
  }
  return {
    now,
    freeDiskBytes: rules.some(({ type }) => type === "disk") ? freeDiskBytes() : null,
    tally: (route, window) => tallies.get(keyOfWindow(window))?.get(route) ?? NO_ROUTE_TALLY,
    watchedSince: (kind, name) => marks?.get(watchMark(kind, name)) ?? now,
  };
}

const watchMark = (kind: string, name: string) => `watched-${kind}/${name}`;
const keyOfWindow = ({ lengthMs, agoMs = 0 }: TallyWindow) => `${lengthMs}/${agoMs}`;
