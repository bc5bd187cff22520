// Findings that a team has put off. They are known by names alone, so lines may move and files be renamed.
import { z } from "zod";
import { readInput } from "../../cli/files.ts";
import { Problem } from "../../core/problem.ts";
import { type Checked, type Excuse, type Result, suppress } from "./result.ts";
import { type Finding, SEVERITIES } from "./rule.ts";

const entry = z.object({
  flow: z.string(),
  rule: z.string(),
  action: z.string().nullable(),
  severity: z.enum(SEVERITIES),
});

type Entry = z.output<typeof entry>;

const IN_BASELINE: Excuse = { by: "baseline", reason: "It was there when the baseline was written." };

export async function readBaseline(file: string): Promise<Entry[]> {
  const text = new TextDecoder().decode(await readInput(file));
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

/** Sorted, so that the file changes only where the findings do. */
export function baselineOf({ checked }: Result): Entry[] {
  const entries = checked.flatMap((one) => one.findings.map((finding) => entryOf(one, finding)));
  return entries.sort((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1));
}

/** An entry excuses one finding, and none that has become graver. */
export function applyBaseline(result: Result, entries: Entry[]): Result {
  const left = new Map<string, number>();
  for (const key of entries.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);

  const spend = (found: Entry) => {
    const asGraveOrGraver = SEVERITIES.slice(0, SEVERITIES.indexOf(found.severity) + 1).reverse();
    const key = asGraveOrGraver.map((severity) => keyOf({ ...found, severity })).find((key) => left.get(key));
    if (key === undefined) return undefined;
    left.set(key, (left.get(key) ?? 0) - 1);
    return IN_BASELINE;
  };
  return { ...result, checked: result.checked.map((one) => suppress(one, (finding) => spend(entryOf(one, finding)))) };
}

function entryOf({ name }: Checked, { rule, action, severity }: Finding): Entry {
  return { flow: name, rule, action, severity };
}

function keyOf({ flow, rule, action, severity }: Entry): string {
  return JSON.stringify([flow, rule, action, severity]);
}
