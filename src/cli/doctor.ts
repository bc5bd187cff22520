import { systemClock } from "../core/clock.ts";
import type { ProbeResult } from "../core/probe.ts";
import { Problem } from "../core/problem.ts";
import { suggest } from "../core/spelling.ts";
import { count } from "../core/words.ts";
import { loadConfiguration } from "../runtime/configuration/load.ts";
import { type Check, type Checked, type Part, runCheck } from "../runtime/doctor/check.ts";
import { checksOf } from "../runtime/doctor/checks.ts";
import { EXIT, print, printJson, printNote } from "./output.ts";
import { UsageProblem } from "./usage.ts";

export interface DoctorOptions {
  config: string;
  data: string;
  database?: string;
  strict?: boolean;
  json?: boolean;
}

const STATUS_WIDTH = 11;
const PROGRESS_EVERY_MS = 2_000;
const LAST_LINES_MS = 1_000;

export async function doctor(names: string[], options: DoctorOptions, timeoutMs: number): Promise<void> {
  const checks = await runAll(await chooseChecks(names, options), timeoutMs);
  const results = checks.flatMap((check) => check.results);
  const passed = !results.some(({ status }) => status === "failed" || (options.strict && status === "warning"));
  if (options.json) printJson({ passed, checks });
  else print([...checks.map(paragraphOf), summaryOf(results)].join("\n\n"));
  if (!passed) process.exitCode = EXIT.failed;
  // A probe that ran out of time may still hold a connection.
  process.stdout.write("", () => setTimeout(() => process.exit(), LAST_LINES_MS).unref());
}

/** A configuration that cannot be used is a check that fails, so that a script has one shape to read. */
async function chooseChecks(names: string[], { config, data, database }: DoctorOptions): Promise<Check[]> {
  let checks: Check[];
  try {
    const configuration = await loadConfiguration(config, process.env);
    checks = checksOf(configuration, { dataFolder: data, databaseUrl: database }, systemClock);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return [{ kind: "service", name: "configuration", type: null, probe: () => Promise.reject(error) }];
  }
  const known = [...new Set(checks.map(({ name }) => name))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageProblem(`nothing to try is named "${unknown}". ${suggest(unknown, known)}`);
  return checks.filter(({ name }) => names.length === 0 || names.includes(name));
}

/** Side by side. While some are slow, it says which. */
async function runAll(checks: Check[], timeoutMs: number): Promise<Checked[]> {
  const waiting = new Set(checks);
  let toldAt: number | undefined;
  const progress = setInterval(() => {
    if (toldAt === waiting.size) return;
    toldAt = waiting.size;
    const titles = Array.from(waiting, titleOf).join(", ");
    printNote(`Tried ${checks.length - waiting.size} of ${checks.length}. Waiting for ${titles}.`);
  }, PROGRESS_EVERY_MS);
  const runs = checks.map((check) => runCheck(check, timeoutMs, systemClock).finally(() => waiting.delete(check)));
  return Promise.all(runs).finally(() => clearInterval(progress));
}

function titleOf({ kind, name, type }: Part): string {
  if (kind === "service") return name;
  return `${kind} ${name}${type ? ` (${type})` : ""}`;
}

function paragraphOf(checked: Checked): string {
  const lines = checked.results.map(({ status, text }) => {
    const label = `  ${status === "failed" ? "FAILED" : status}`.padEnd(STATUS_WIDTH);
    return label + text.replace(/\n(?=.)/g, `\n${" ".repeat(STATUS_WIDTH)}`);
  });
  return [titleOf(checked), ...lines].join("\n");
}

function summaryOf(results: ProbeResult[]): string {
  const of = (wanted: ProbeResult["status"]) => results.filter(({ status }) => status === wanted).length;
  return `${of("failed")} failed, ${count(of("warning"), "warning")}, ${of("ok")} ok, ${of("untried")} untried.`;
}
