// Merges the concerns with the violations of the configured alert rules into one list of causes. Each cause is one line
// on the overview and at most one alert.
import { type Concern, keyOfConcern } from "../../core/concern.ts";
import { writeDuration } from "../../core/settings.ts";
import type { AlertRecord } from "../../store/monitoring/index.ts";
import type { DetailedConcern } from "../concerns/route-concerns.ts";
import type { ServiceStats } from "../stats.ts";
import { builtInFor, builtInName } from "./built-in.ts";
import { type AlertRule, coveredBy, type RuleMeasurements, type RuleViolation, stageOf } from "./rule.ts";

/** One rule's ground for an alert. */
export interface RuleMatch {
  name: string;
  rule: AlertRule;
  finding: RuleViolation;
  /** It keeps an alert firing, and fires none. */
  isBelowThreshold?: boolean | undefined;
  /** When the rule's `for` began to count, if the cause itself says so. */
  heldSince?: number | null;
}

/** One thing that is wrong. However many rules it meets, it is one line on the overview and one alert. */
export interface AlertCause {
  key: string;
  source: string | null;
  route: string | null;
  /** Undefined if only written rules have found it. */
  concern?: DetailedConcern;
  grounds: RuleMatch[];
}

/** How everything stands at one time. */
export interface AlertInputs {
  vitals: ServiceStats;
  reading: RuleMeasurements;
  concerns: DetailedConcern[];
  /** By key. */
  firing: Map<string, AlertRecord>;
}

export function causesOf(rules: Record<string, AlertRule>, situation: AlertInputs): AlertCause[] {
  const written = Object.entries(rules);
  const causes = new Map<string, AlertCause>();
  for (const concern of situation.concerns) {
    const applying = written.filter(([, rule]) => appliesTo(rule, concern));
    if (applying.some(([, { check }]) => check.replaces === concern.kind)) continue;
    const { source = null, route = null } = concern;
    const key = keyOfConcern(concern);
    causes.set(key, { key, source, route, concern, grounds: groundsOf(concern, applying) });
  }

  for (const [name, rule] of written) {
    for (const { source, route, finding } of judge(rule, situation)) {
      // No name holds a slash. A rule that is given another type or subject is a new rule.
      const key = finding.cause ? keyOfConcern(finding.cause) : `${name}/${rule.type}/${source ?? ""}/${route ?? ""}/`;
      const cause = causes.get(key) ?? { key, source, route, grounds: [] };
      const others = cause.grounds.filter((ground) => ground.name !== name);
      const { isBelowThreshold } = finding;
      if (isBelowThreshold && (cause.concern || !situation.firing.get(key)?.rules?.includes(name))) continue;
      causes.set(key, { ...cause, grounds: [...others, { name, rule, finding, isBelowThreshold }] });
    }
  }
  return [...causes.values()];
}

function appliesTo({ source, route }: AlertRule, concern: DetailedConcern): boolean {
  return (source === undefined || source === concern.source) && (route === undefined || route === concern.route);
}

/** The written rules that tune it, or else the built-in one. */
function groundsOf(concern: DetailedConcern, written: [string, AlertRule][]): RuleMatch[] {
  const { text: summary, since, letters, jobId: example, error } = concern;
  const finding = { summary, stage: stageOf(concern), since, reason: letters?.reason, example, error };
  const tuned = written
    .filter(([, { check }]) => check.tunes?.(concern))
    .map(([name, rule]) => {
      const isBelowThreshold = letters && letters.count < (rule.check.letters?.minimum ?? 1);
      return { name, rule, finding, isBelowThreshold, heldSince: since };
    });
  const rule = builtInFor(concern);
  return tuned.length > 0 || !rule ? tuned : [{ name: builtInName(concern), rule, finding, heldSince: since }];
}

function judge(rule: AlertRule, { vitals, reading }: AlertInputs) {
  const { check } = rule;
  const listed = (found: RuleViolation | RuleViolation[] | undefined, source: string | null, route: string | null) =>
    [found ?? []].flat().map((finding) => ({ source, route, finding }));
  switch (check.about) {
    case "source":
      return coveredBy(rule, vitals.sources).flatMap((one) => listed(check.judge(one, reading), one.name, null));
    case "route":
      return coveredBy(rule, vitals.routes).flatMap((one) => listed(check.judge(one, reading), null, one.name));
    case "service":
      return listed(check.judge(reading), null, null);
    case "concerns":
      return [];
  }
}

export function needsAction({ concern }: AlertCause, grounds: RuleMatch[]): boolean {
  const isWanted = grounds.length === 0 || grounds.some(({ rule }) => rule.needsAction);
  return isWanted && (concern?.needsAction ?? true);
}

/** The overview's lines: those that need action first, then the oldest. */
export function overviewConcernsOf(causes: AlertCause[], { firing, vitals }: AlertInputs): Concern[] {
  return causes
    .flatMap((cause) => overviewConcernOf(cause, firing.get(cause.key), vitals.now) ?? [])
    .sort((a, b) => Number(b.needsAction) - Number(a.needsAction) || (a.since ?? 0) - (b.since ?? 0));
}

function overviewConcernOf(cause: AlertCause, alert: AlertRecord | undefined, now: number): Concern | undefined {
  const { concern, grounds } = cause;
  const subject = { source: cause.source ?? undefined, route: cause.route ?? undefined };
  const inWords = (...sentences: (string | undefined)[]) => ({
    needsAction: needsAction(cause, grounds),
    text: [...sentences, alert && responseTo(alert, now)].filter(Boolean).join(" "),
  });
  if (concern) {
    const { kind, id, since, text, error, remark } = concern;
    return { kind, id, since, ...subject, ...inWords(text, error, remark) };
  }
  // What a rule measures is no concern until it has lasted for the rule's `for`.
  const ground = grounds.find(({ name }) => name === alert?.rule) ?? grounds[0];
  if (!alert || !ground) return undefined;
  const words = inWords(`The alert ${ground.name} is firing.`, ground.finding.summary);
  return { kind: "alert", since: alert.firedAt, ...subject, ...words };
}

function responseTo({ acknowledgedBy, respondWithinMs, firedAt, told }: AlertRecord, now: number): string | undefined {
  if (acknowledgedBy !== null) return `It was acknowledged by ${acknowledgedBy}.`;
  if (respondWithinMs === null || now < firedAt + respondWithinMs || told?.length === 0) return undefined;
  return `Nobody has acknowledged it within ${writeDuration(respondWithinMs)}.`;
}
