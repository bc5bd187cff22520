// Merges the concerns with what the configured alert rules find, into one list of things that are wrong (causes). Each
// cause is one line on the overview and at most one alert.
import { type Concern, keyOfConcern } from "../../core/concern.ts";
import { writeDuration } from "../../core/settings.ts";
import type { AlertRecord } from "../../store/monitoring/index.ts";
import type { DetailedConcern } from "../concerns/route-concerns.ts";
import type { ServiceStats } from "../stats.ts";
import { builtInFor, builtInName } from "./built-in.ts";
import { type AlertRule, type AlertViolation, coveredBy, type RuleMeasurements, stageOf } from "./rule.ts";

/** An alert rule whose condition is met, with what the rule found. */
export interface RuleMatch {
  name: string;
  rule: AlertRule;
  violation: AlertViolation;
  /** If true, this match keeps an existing alert firing, but fires no new alert. */
  isBelowThreshold?: boolean | undefined;
  /** The rule's `for` wait counts from the concern's start or from the rule's first match, whichever is earlier. */
  concernSince?: number | null;
}

/** One thing that is wrong. However many rules match it, it is one line on the overview and at most one alert. */
export interface AlertCause {
  key: string;
  source: string | null;
  route: string | null;
  /** Undefined if only configured rules found this cause. */
  concern?: DetailedConcern;
  matches: RuleMatch[];
}

/** All that one evaluation of the rules reads. */
export interface AlertInputs {
  stats: ServiceStats;
  measurements: RuleMeasurements;
  concerns: DetailedConcern[];
  /** The alerts that are firing, by the key of their cause. */
  firing: Map<string, AlertRecord>;
}

export function causesOf(rules: Record<string, AlertRule>, inputs: AlertInputs): AlertCause[] {
  const configured = Object.entries(rules);
  const causes = new Map<string, AlertCause>();
  for (const concern of inputs.concerns) {
    const applying = configured.filter(([, rule]) => appliesTo(rule, concern));
    if (applying.some(([, { check }]) => check.suppresses === concern.kind)) continue;
    const { source = null, route = null } = concern;
    const key = keyOfConcern(concern);
    causes.set(key, { key, source, route, concern, matches: matchesOf(concern, applying) });
  }

  for (const [name, rule] of configured) {
    for (const { source, route, violation } of evaluate(rule, inputs)) {
      // Names cannot contain a slash, so these keys cannot clash. A rule that is given another type, source or route
      // gets a new key, and so a new alert.
      const key = violation.cause
        ? keyOfConcern(violation.cause)
        : `${name}/${rule.type}/${source ?? ""}/${route ?? ""}/`;
      const cause = causes.get(key) ?? { key, source, route, matches: [] };
      const others = cause.matches.filter((match) => match.name !== name);
      const { isBelowThreshold } = violation;
      if (isBelowThreshold && (cause.concern || !inputs.firing.get(key)?.rules?.includes(name))) continue;
      causes.set(key, { ...cause, matches: [...others, { name, rule, violation, isBelowThreshold }] });
    }
  }
  return [...causes.values()];
}

/** Turns the causes into the overview's concerns: first those that need action, and within each group oldest first. */
export function overviewConcernsOf(causes: AlertCause[], { firing, stats }: AlertInputs): Concern[] {
  return causes
    .flatMap((cause) => overviewConcernOf(cause, firing.get(cause.key), stats.now) ?? [])
    .sort((a, b) => Number(b.needsAction) - Number(a.needsAction) || (a.since ?? 0) - (b.since ?? 0));
}

export function needsAction({ concern }: AlertCause, matches: RuleMatch[]): boolean {
  const isWanted = matches.length === 0 || matches.some(({ rule }) => rule.needsAction);
  return isWanted && (concern?.needsAction ?? true);
}

function appliesTo({ source, route }: AlertRule, concern: DetailedConcern): boolean {
  return (source === undefined || source === concern.source) && (route === undefined || route === concern.route);
}

/** The configured rules that override the built-in rule for this concern, or the built-in rule if none does. */
function matchesOf(concern: DetailedConcern, configured: [string, AlertRule][]): RuleMatch[] {
  const { text: summary, since, deadLetters, jobId: example, error } = concern;
  const violation = { summary, stage: stageOf(concern), since, reason: deadLetters?.reason, example, error };
  const overriding = configured
    .filter(([, { check }]) => check.overridesBuiltInFor?.(concern))
    .map(([name, rule]) => {
      const isBelowThreshold = deadLetters && deadLetters.count < (rule.check.deadLetters?.minimum ?? 1);
      return { name, rule, violation, isBelowThreshold, concernSince: since };
    });
  const rule = builtInFor(concern);
  if (overriding.length > 0 || !rule) return overriding;
  return [{ name: builtInName(concern), rule, violation, concernSince: since }];
}

function evaluate(rule: AlertRule, { stats, measurements }: AlertInputs) {
  const { check } = rule;
  const locate = (found: AlertViolation | AlertViolation[] | undefined, source: string | null, route: string | null) =>
    [found ?? []].flat().map((violation) => ({ source, route, violation }));
  switch (check.about) {
    case "source":
      return coveredBy(rule, stats.sources).flatMap((subject) =>
        locate(check.evaluate(subject, measurements), subject.name, null),
      );
    case "route":
      return coveredBy(rule, stats.routes).flatMap((subject) =>
        locate(check.evaluate(subject, measurements), null, subject.name),
      );
    case "service":
      return locate(check.evaluate(measurements), null, null);
    case "concerns":
      return [];
  }
}

function overviewConcernOf(cause: AlertCause, alert: AlertRecord | undefined, now: number): Concern | undefined {
  const { concern, matches } = cause;
  const subject = { source: cause.source ?? undefined, route: cause.route ?? undefined };
  const describe = (...sentences: (string | undefined)[]) => ({
    needsAction: needsAction(cause, matches),
    text: [...sentences, alert && acknowledgementNote(alert, now)].filter(Boolean).join(" "),
  });
  if (concern) {
    const { kind, id, since, text, error, remark } = concern;
    return { kind, id, since, ...subject, ...describe(text, error, remark) };
  }
  // A cause that only a configured rule found is shown once its alert has fired, which is after the rule's `for` wait.
  const match = matches.find(({ name }) => name === alert?.rule) ?? matches[0];
  if (!alert || !match) return undefined;
  const description = describe(`The alert ${match.name} is firing.`, match.violation.summary);
  return { kind: "alert", since: alert.firedAt, ...subject, ...description };
}

function acknowledgementNote(
  { acknowledgedBy, respondWithinMs, firedAt, told }: AlertRecord,
  now: number,
): string | undefined {
  if (acknowledgedBy !== null) return `It was acknowledged by ${acknowledgedBy}.`;
  if (respondWithinMs === null || now < firedAt + respondWithinMs || told?.length === 0) return undefined;
  return `Nobody has acknowledged it within ${writeDuration(respondWithinMs)}.`;
}
