// A baseline lists the findings that a team has accepted for now. An entry holds names and no positions, so it still
// matches after lines move or files are renamed.
import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { type CheckedItem, type CheckResult, type Suppression, suppress } from "./result.ts";
import { type Finding, SEVERITIES } from "./rule.ts";

const entry = z.object({
  flow: z.string(),
  rule: z.string(),
  action: z.string().nullable(),
  severity: z.enum(SEVERITIES),
});

type BaselineEntry = z.output<typeof entry>;

const IN_BASELINE: Suppression = { by: "baseline", reason: "It was there when the baseline was written." };

/** `file` is used only in the error message. */
export function parseBaseline(bytes: Uint8Array, file: string): BaselineEntry[] {
  const text = new TextDecoder().decode(bytes);
  try {
    return z.object({ findings: z.array(entry) }).parse(JSON.parse(text)).findings;
  } catch {
    throw new Problem({
      code: "invalid-baseline",
      problem: `The file ${file} is not a baseline in UTF-8.`,
      mend: "Write it again with --write-baseline.",
    });
  }
}

/** The entries are sorted, so that the file changes only where the findings change. */
export function baselineOf({ checked }: CheckResult): BaselineEntry[] {
  const entries = checked.flatMap((one) => one.findings.map((finding) => entryOf(one, finding)));
  return entries.sort((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1));
}

/** Each entry suppresses one finding, of the entry's severity or a lower severity. */
export function applyBaseline(result: CheckResult, entries: BaselineEntry[]): CheckResult {
  const unused = new Map<string, number>();
  for (const key of entries.map(keyOf)) unused.set(key, (unused.get(key) ?? 0) + 1);

  const useEntryFor = (found: BaselineEntry) => {
    const atLeastAsSevere = SEVERITIES.slice(0, SEVERITIES.indexOf(found.severity) + 1).reverse();
    const key = atLeastAsSevere.map((severity) => keyOf({ ...found, severity })).find((key) => unused.get(key));
    if (key === undefined) return undefined;
    unused.set(key, (unused.get(key) ?? 0) - 1);
    return IN_BASELINE;
  };
  return {
    ...result,
    checked: result.checked.map((one) => suppress(one, (finding) => useEntryFor(entryOf(one, finding)))),
  };
}

function entryOf({ name }: CheckedItem, { rule, action, severity }: Finding): BaselineEntry {
  return { flow: name, rule, action, severity };
}

function keyOf({ flow, rule, action, severity }: BaselineEntry): string {
  return JSON.stringify([flow, rule, action, severity]);
}
