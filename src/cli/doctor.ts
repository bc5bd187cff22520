import type { Command } from "commander";
import { systemClock } from "../core/clock.ts";
import type { ProbeResult } from "../core/probe.ts";
import { Problem } from "../core/problem.ts";
import { count } from "../core/text.ts";
import type { DoctorCheck, DoctorResult, DoctorSubject } from "../runtime/doctor.ts";
import { configOption, databaseOption, dataOption, durationOf, examples, jsonOption } from "./options.ts";
import { EXIT, print, printJson, printNote, UsageProblem } from "./output.ts";

interface DoctorOptions {
  config: string;
  data: string;
  database?: string;
  timeout: string;
  strict?: boolean;
  json?: boolean;
}

const STATUS_WIDTH = 11;
const PROGRESS_EVERY_MS = 2_000;
const FORCE_EXIT_AFTER_MS = 1_000;

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("try each source, target and alert channel, without causing an effect")
    .argument("[names...]", "only the sources, routes and channels of these names")
    .addOption(configOption())
    .addOption(dataOption())
    .addOption(databaseOption())
    .option("--timeout <duration>", "how long to wait for an answer", "30s")
    .option("--strict", "exit with 1 on a warning too")
    .addOption(jsonOption())
    .addHelpText("after", examples("doctor", "doctor crm erp", "doctor --config production.yaml --strict --json"))
    .action(doctor);
}

async function doctor(names: string[], options: DoctorOptions, command: Command): Promise<void> {
  const timeoutMs = await durationOf(command, "--timeout", options.timeout);
  const checks = await runAll(await chooseChecks(names, options), timeoutMs);
  const results = checks.flatMap((check) => check.results);
  const passed = !results.some(({ status }) => status === "failed" || (options.strict && status === "warning"));
  if (options.json) printJson({ passed, checks });
  else print([...checks.map(paragraphOf), summaryOf(results)].join("\n\n"));
  if (!passed) process.exitCode = EXIT.failed;
  // Force the exit: a probe that timed out may still hold a connection, which would keep the process alive.
  process.stdout.write("", () => setTimeout(() => process.exit(), FORCE_EXIT_AFTER_MS).unref());
}

/** An unusable configuration is reported as one failed check, so that the JSON output always has the same shape. */
async function chooseChecks(names: string[], { config, data, database }: DoctorOptions): Promise<DoctorCheck[]> {
  const { suggest } = await import("../core/text.ts");
  const { loadConfiguration } = await import("../runtime/configuration/load.ts");
  const { checksOf } = await import("../runtime/doctor.ts");
  let checks: DoctorCheck[];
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

/** Runs all checks at once. While any are slow, prints which of them are still running. */
async function runAll(checks: DoctorCheck[], timeoutMs: number): Promise<DoctorResult[]> {
  const { runCheck } = await import("../runtime/doctor.ts");
  const waiting = new Set(checks);
  let reportedCount: number | undefined;
  const progress = setInterval(() => {
    if (reportedCount === waiting.size) return;
    reportedCount = waiting.size;
    const titles = Array.from(waiting, titleOf).join(", ");
    printNote(`Tried ${checks.length - waiting.size} of ${checks.length}. Waiting for ${titles}.`);
  }, PROGRESS_EVERY_MS);
  const runs = checks.map((check) => runCheck(check, timeoutMs, systemClock).finally(() => waiting.delete(check)));
  return Promise.all(runs).finally(() => clearInterval(progress));
}

function titleOf({ kind, name, type }: DoctorSubject): string {
  if (kind === "service") return name;
  return `${kind} ${name}${type ? ` (${type})` : ""}`;
}

function paragraphOf(checked: DoctorResult): string {
  const lines = checked.results.map(({ status, text }) => {
    const label = `  ${status === "failed" ? "FAILED" : status}`.padEnd(STATUS_WIDTH);
    return label + text.replace(/\n(?=.)/g, `\n${" ".repeat(STATUS_WIDTH)}`);
  });
  return [titleOf(checked), ...lines].join("\n");
}

function summaryOf(results: ProbeResult[]): string {
  const countOf = (wanted: ProbeResult["status"]) => results.filter(({ status }) => status === wanted).length;
  return `${countOf("failed")} failed, ${count(countOf("warning"), "warning")}, ${countOf("ok")} ok, ${countOf("untried")} untried.`;
}
