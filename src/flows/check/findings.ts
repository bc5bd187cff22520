import type { Flow } from "../../wdl/definitions/model.ts";
import type { Finding, Rule } from "./rule.ts";

/** In the order of the file. */
export function findingsOf(flow: Flow, group: Flow[], rules: Rule[]): Finding[] {
  const findings = rules.flatMap((rule) =>
    Array.from(rule.find(flow, group), ({ step, path = step?.path ?? [], severity = rule.severity, ...words }) => ({
      rule: rule.id,
      severity,
      action: step?.name ?? null,
      ...words,
      place: flow.placeOf(path),
    })),
  );
  return findings.sort((one, other) => one.place.line - other.place.line || one.place.column - other.place.column);
}
