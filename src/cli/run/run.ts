import { chooseFlow } from "../../flows/run/choose.ts";
import { failuresOf } from "../../flows/run/expectations.ts";
import { readBody, readParameters } from "../../flows/run/given.ts";
import type { Case } from "../../flows/run/mock-file/load.ts";
import { hasPassed, type Outcome, type Report } from "../../flows/run/outcome.ts";
import { playMocked } from "../../flows/run/play.ts";
import { jsonReport } from "../../flows/run/reports/json.ts";
import { junitReport } from "../../flows/run/reports/junit.ts";
import type { LiveOptions } from "../../runtime/run-live.ts";
import { printNote } from "../output.ts";
import { giveReports, type ReportOptions } from "../reports.ts";
import { UsageProblem } from "../usage.ts";
import { EXIT, refuse } from "./refusal.ts";
import { treeReport } from "./tree.ts";

export interface RunOptions extends LiveOptions, ReportOptions<keyof typeof REPORTS> {
  flow?: string;
  body?: string;
  parameter?: [name: string, text: string][];
  live?: boolean;
  mock?: boolean;
  mockFile?: string;
  case?: string;
}

const REPORTS = {
  terminal: treeReport,
  json: jsonReport,
  junit: junitReport,
  html: async (report: Report) => (await import("../../flows/run/reports/html.ts")).htmlReport(report),
};

/** Gives the exit code. */
export async function run(path: string, options: RunOptions): Promise<number> {
  let report: Report;
  try {
    report = await reportOn(path, options);
  } catch (error) {
    return refuse(error, options.format === "json");
  }
  const exitCode = report.outcomes.every(hasPassed) ? EXIT.passed : EXIT.failed;
  return giveReports(options, (format) => REPORTS[format](report)).then(() => exitCode, refuse);
}

async function reportOn(path: string, options: RunOptions): Promise<Report> {
  const { body, parameter = [], mockFile } = options;
  const isMocked = !options.live;
  checkOptions(options);
  const chosen = await chooseFlow(path, options.flow);
  const given = {
    trigger: body === undefined ? undefined : { body: await readBody(body) },
    parameters: readParameters(parameter, chosen),
  };
  const cases: Case[] =
    mockFile === undefined
      ? [{}]
      : await (await import("../../flows/run/mock-file/load.ts")).loadCases(mockFile, chosen, options.case);

  const outcomes: Outcome[] = [];
  for (const one of cases) {
    const startedAt = performance.now();
    const played = isMocked
      ? await playMocked(chosen, one, given)
      : await (await import("../../runtime/run-live.ts")).playLive(chosen, given, options);
    outcomes.push({
      ...played,
      name: one.name,
      hasExpectations: one.expect !== undefined,
      elapsedMs: performance.now() - startedAt,
      failures: failuresOf(one.expect ?? {}, played, chosen.flow),
    });
  }
  if (isMockedUnasked(options)) printNote("Nothing real was called. To call real systems, add --live.");
  return { ...chosen, isMocked, outcomes };
}

/** A script that gives live settings expects effects, and must not take a mocked run's success for them. */
function checkOptions(options: RunOptions): void {
  const { live, connections, allowOrigin, mockFile } = options;
  if (options.case !== undefined && mockFile === undefined) throw new UsageProblem("--case needs --mock-file");
  if (connections !== undefined && !live) throw new UsageProblem("--connections needs --live");
  if (allowOrigin && isMockedUnasked(options)) throw new UsageProblem("--allow-origin needs --live");
}

function isMockedUnasked({ live, mock, mockFile }: RunOptions): boolean {
  return !live && !mock && mockFile === undefined;
}
