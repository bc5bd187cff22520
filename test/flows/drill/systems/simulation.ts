// Calls the simulated systems directly, through the actions of a flow that the test defines.
import { declaredTablesSchema, gatherFacts } from "../../../../src/flows/drill/systems/facts.ts";
import { SimulatedSystems } from "../../../../src/flows/drill/systems/systems.ts";
import { aFlow, connector, DATAVERSE, SHAREPOINT } from "../../../support/flows.ts";

export const SITE = "https://contoso.sharepoint.com/sites/ops";

export const dataverse = (id, parameters) => connector(DATAVERSE, id, { entityName: "cr1_orders", ...parameters });
export const sharePoint = (id, parameters, rest) =>
  connector(SHAREPOINT, id, { dataset: SITE, table: "Orders", ...parameters }, rest);

/** `call(name, inputs)` makes the named action's call, with `inputs` overriding the inputs in its definition. */
export function simulation(definition, declared = {}) {
  const flow = aFlow(definition);
  const clock = { now: Date.UTC(2026, 0, 5) };
  const facts = gatherFacts([flow], declaredTablesSchema.parse(declared));
  const systems = new SimulatedSystems(facts, () => clock.now);
  async function call(name, inputs = {}) {
    const step = flow.action(name);
    const sent = { ...(step.operation?.parameters ?? step.inputs), ...inputs };
    const kind = step.operation ? "connector" : "http";
    const served = await systems.answer({ flow, step, key: name, number: 1, kind, inputs: sent });
    return served && { ...served, status: served.reply.statusCode, body: served.reply.body };
  }
  return { call, clock, facts, systems, seed: (body, headers = {}) => systems.seed(flow, { headers, body }) };
}
