import { htmlReport } from "../../flows/drill/report/html.ts";
import { jsonReport } from "../../flows/drill/report/json.ts";
import { overallVerdict } from "../../flows/drill/report/words.ts";
import { showProgress } from "../progress.ts";
import { giveReports } from "../reports.ts";
import { refuse } from "../run/refusal.ts";
import { UsageProblem } from "../usage.ts";
import type { Drilled, Driller, DrillOptions } from "./options.ts";
import { terminalReport } from "./terminal.ts";

const CONFIGURATION = /\.ya?ml$/i;
/** 2 is for what cannot be drilled, as it is for what cannot be run. */
const EXIT = { safe: 0, unsafe: 1, inconclusive: 3 } as const;

/** Gives the exit code. */
export async function drill(path: string, options: DrillOptions): Promise<number> {
  const show = showProgress();
  try {
    if (options.header && options.body === undefined) throw new UsageProblem("--header needs --body");
    const drilled = await (await drillerFor(path))(path, options, ({ done, total, subject, scenario }) =>
      show(`Played ${done} of ${total} scenarios. Next: ${scenario}, of ${subject}`),
    );
    await giveReports(options, (format, isForFile) => reportOn(drilled, format, options.all ?? isForFile));
    return EXIT[overallVerdict(drilled.result)];
  } catch (error) {
    return refuse(error, options.format === "json");
  }
}

/** The schemas of every source and target are slow to load, and a flow needs none of them. */
async function drillerFor(path: string): Promise<Driller> {
  if (CONFIGURATION.test(path)) return (await import("./configuration.ts")).drillRoutes;
  return (await import("./flows.ts")).drillFlows;
}

function reportOn({ result, flows }: Drilled, format: DrillOptions["format"], all: boolean): string {
  if (format === "json") return jsonReport(result);
  return format === "html" ? htmlReport(result, flows) : terminalReport(result, all);
}
