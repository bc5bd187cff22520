import { Problem } from "../../core/problem.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { importFlows } from "../../wdl/import/index.ts";

/** The export's only flow, or the one with this name or id in any letter case. */
export async function chooseFlow(path: string, name: string | undefined): Promise<Flow> {
  const { flows, errors } = await importFlows([path]);
  const wanted = name?.toLowerCase();
  const [flow, ...others] = flows.filter(
    (one) => wanted === undefined || [one.name.toLowerCase(), one.id].includes(wanted),
  );
  if (flow && others.length === 0) return flow;

  const [error] = errors;
  if (error && flows.length === 0) {
    throw new Problem({ code: "flow-unreadable", problem: `${error.place.file} cannot be used.`, mend: error.message });
  }
  const names = flows.map((one) => `\n  ${one.name}${one.id ? ` (${one.id})` : ""}`).join("");
  throw new Problem({
    code: "flow-not-chosen",
    problem: `${path} holds ${flow ? "several flows" : "no flow"}${name === undefined ? "" : ` named "${name}"`}.`,
    mend: `Give --flow the name or id of one, or --from its own file:${names}`,
  });
}
