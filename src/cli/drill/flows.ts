import { Problem } from "../../core/problem.ts";
import { drill } from "../../flows/drill/drill.ts";
import { declaredTablesSchema } from "../../flows/drill/systems/index.ts";
import { named, writeErrors } from "../../flows/run/choose.ts";
import { readBody } from "../../flows/run/given.ts";
import { importFlows } from "../../wdl/import/index.ts";
import { readYaml } from "../yaml.ts";
import { type Driller, refuseOptions } from "./options.ts";

const TABLES_FILE = { code: "invalid-tables-file", noun: "file of tables" };

export const drillFlows: Driller = async (path, options, onProgress) => {
  refuseOptions(options, ["route", "source", "header"], "a configuration");
  const { body, tables, seed, scenario: scenarios } = options;
  const { flows, errors } = await importFlows([path]);
  // A verdict on the rest would pass for one on the whole.
  if (errors.length > 0) {
    throw new Problem({ code: "flow-unreadable", problem: "Nothing was drilled.", mend: writeErrors(errors) });
  }
  const result = await drill(flows, {
    seed,
    scenarios,
    onProgress,
    only: options.flow === undefined ? undefined : named(options.flow, flows, path),
    event: body === undefined ? undefined : await readBody(body),
    declared: tables === undefined ? undefined : await readYaml(tables, declaredTablesSchema, TABLES_FILE),
  });
  return { result, flows };
};
