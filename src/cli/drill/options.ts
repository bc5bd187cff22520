import type { DrillResult, Progress, ScenarioName } from "../../flows/drill/result.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import type { ReportOptions } from "../reports.ts";
import { UsageProblem } from "../usage.ts";

export interface DrillOptions extends ReportOptions<"terminal" | "json" | "html"> {
  body?: string;
  flow?: string;
  tables?: string;
  route?: string;
  source?: string;
  header?: Record<string, string>;
  scenario?: ScenarioName[];
  seed: string;
  all?: boolean;
}

export type Driller = (
  path: string,
  options: DrillOptions,
  onProgress: (progress: Progress) => void,
) => Promise<Drilled>;

export interface Drilled {
  result: DrillResult;
  /** To be drawn. */
  flows: Flow[];
}

/** An option for the other kind of input would be ignored, and the verdict would not be on what was asked. */
export function refuseOptions(options: DrillOptions, names: (keyof DrillOptions)[], onlyFor: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new UsageProblem(`--${given} is only for ${onlyFor}`);
}
