// Each type of target, fed by a webhook. See runs/cost.mjs for what a case is. Callbacks and pull are in jobs.mjs.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROUTE } from "../configuration.mjs";
import { toTarget } from "./parts.mjs";
import { NO_RABBITMQ, startContainer, startDataverse, startQueue, startServiceBus } from "./servers.mjs";

const FILE_NAME = "@{triggerBody()['number']}.json";

/** `shrink` divides the sizes, where the other system is slow. */
export const TARGETS = [
  { name: "blob", shrink: 5, setUp: blob },
  { name: "dataverse", shrink: 5, setUp: dataverse },
  { name: "flow", setUp: flow },
  { name: "folder", setUp: folder },
  { name: "handler", setUp: handler },
  { name: "rabbitmq", skipped: NO_RABBITMQ, setUp: async () => toTarget((await startQueue()).settings) },
  { name: "service-bus", setUp: async () => toTarget((await startServiceBus()).settings) },
  { name: "subscriber", setUp: subscriber },
];

async function blob() {
  return toTarget({ type: "blob", ...(await startContainer()).settings, name: FILE_NAME });
}

async function dataverse() {
  const { settings } = await startDataverse();
  const [key, row] = [{ accountnumber: "@triggerBody()['eventId']" }, { name: "@triggerBody()['entityId']" }];
  return toTarget({ type: "dataverse", ...settings, table: "account", key, row });
}

/** The flow has one effect. */
function flow({ folder, sink }) {
  const path = join(folder, "flow.json");
  const Post = { type: "Http", inputs: { method: "POST", uri: sink.url, body: "@triggerBody()" } };
  writeFileSync(path, JSON.stringify({ triggers: { Request: { type: "Request" } }, actions: { Post } }));
  return toTarget({ type: "flow", path });
}

function folder({ folder }) {
  const path = join(folder, "outbox");
  mkdirSync(path);
  return toTarget({ type: "folder", path, name: FILE_NAME });
}

function handler({ folder }) {
  const path = join(folder, "handler.mjs");
  writeFileSync(path, "export default ({ body }) => body.number;");
  return toTarget({ type: "handler", path });
}

function subscriber({ sink }) {
  const { configuration, feed } = toTarget({ type: "subscriber", allowOrigins: [new URL(sink.url).origin] });
  return {
    configuration,
    async feed(numbers, service) {
      await service.post("/subscriptions", { route: ROUTE, url: sink.anythingUrl });
      await feed(numbers, service);
    },
  };
}
