import { MINUTE_MS } from "../../core/time-units.ts";
import { type MonitoringStore, NO_ROUTE_TALLY, type RouteTally } from "../../store/monitoring/index.ts";
import type { Layout } from "../layout.ts";
import type { AlertRule, RuleMeasurements, TallyWindow } from "./rules/rule.ts";

const watchMark = (kind: string, name: string) => `watched-${kind}/${name}`;
const nameOf = ({ lengthMs, agoMs = 0 }: TallyWindow) => `${lengthMs}/${agoMs}`;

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

/** The one that the rule names, or else all. */
export function coveredBy<Subject extends { name: string }>(rule: AlertRule, subjects: Subject[]): Subject[] {
  const named = rule.source ?? rule.route;
  return subjects.filter(({ name }) => named === undefined || name === named);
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
  for (const span of rules.flatMap(({ check }) => check.spans ?? [])) {
    if (tallies.has(nameOf(span))) continue;
    const end = now - (span.agoMs ?? 0);
    // The minute in which an earlier span ends belongs to the span after it.
    const until = span.agoMs ? end - (end % MINUTE_MS) : undefined;
    const { routes } = await monitoring.tallies.totals({ step: MINUTE_MS, since: end - span.lengthMs, until });
    tallies.set(nameOf(span), routes);
  }
  return {
    now,
    freeDiskBytes: rules.some(({ type }) => type === "disk") ? freeDiskBytes() : null,
    tally: (route, span) => tallies.get(nameOf(span))?.get(route) ?? NO_ROUTE_TALLY,
    watchedSince: (kind, name) => marks?.get(watchMark(kind, name)) ?? now,
  };
}
