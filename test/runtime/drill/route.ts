// Writes a configuration with one route, and drills it.
import { Payload } from "../../../src/core/payload.ts";
import { drillConfiguration } from "../../../src/runtime/drill/subject.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { writeConfiguration } from "../../support/service.ts";

export const variable = (name) => `\${${name}}`;
export const field = (name) => `@triggerBody()?['${name}']`;
const INVOICE = { eventId: "evt-1", eventType: "approved", entityId: "INV-1", version: 3, status: "open", by: "ann" };
const { eventId, ...WITHOUT_ID } = INVOICE;

export { WITHOUT_ID };
export const KEY = "@concat(triggerBody()?['entityId'], ':', string(triggerBody()?['version']))";
export const HTTP = { type: "http", url: variable("FLOW_URL") };

export function write({ source = {}, route = {} }) {
  const crm = {
    type: "webhook",
    auth: { type: "hmac", header: "X-Signature", secrets: [variable("SECRET")] },
    ...source,
  };
  const routes = { erp: { source: "crm", target: HTTP, ...route } };
  return writeConfiguration(
    temporaryFolder(),
    JSON.stringify({ publicUrl: "https://onceflow.example", sources: { crm }, routes }, null, 1),
  );
}

export async function drill({ body = INVOICE, headers = {}, scenarios, env = {}, ...settings }) {
  const payload = new Payload(Buffer.from(JSON.stringify(body)), "application/json");
  const sample = body ? { payload, headers, queries: {} } : undefined;
  const { subjects } = await drillConfiguration(write(settings), { env, seed: "1", sample, scenarios });
  return subjects[0].scenarios;
}

export const play = async (scenario, settings) => (await drill({ ...settings, scenarios: [scenario] }))[0];
