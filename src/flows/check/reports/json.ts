import type { CheckResult } from "../result.ts";
import type { Finding } from "../rule.ts";

export function jsonReport({ checked, errors }: CheckResult): string {
  const flows = checked.map((one) => ({
    file: one.file,
    name: one.name,
    kind: one.kind,
    actions: one.actions,
    findings: one.findings.map(withPlace),
    suppressed: one.suppressed.map(withPlace),
    unsupported: one.unsupported.map(({ name }) => name),
  }));
  return JSON.stringify({ flows, errors: errors.map(({ place, message }) => ({ ...place, message })) }, null, 2);
}

function withPlace({ place: { entry, line, column }, ...finding }: Finding): object {
  return { ...finding, entry, line, column };
}
