import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { Pool } from "undici";
import { CONCURRENCY, CONFIGURATION_FILE } from "../configuration.mjs";
import { until } from "../waiting.mjs";
import { startProcess } from "./process.mjs";

export const CLI = process.env.ONCEFLOW_BIN ?? fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const NODE_FLAGS = process.env.ONCEFLOW_NODE_FLAGS?.split(" ") ?? [];
const TOKEN = randomUUID();

export function onceflowOn(store, configuration = CONFIGURATION_FILE) {
  return { name: store.name, store, start: (options) => start(configuration, options) };
}

function start(configuration, { location: { dataFolder, databaseUrl }, port, sinkUrl, env, onFault }) {
  const database = databaseUrl ? ["--database", databaseUrl] : [];
  const service = startProcess({
    args: [...NODE_FLAGS, CLI, "serve", "--config", configuration, "--port", port, "--data", dataFolder, ...database],
    env: { ONCEFLOW_ADMIN_TOKEN: TOKEN, SINK_URL: sinkUrl, CONCURRENCY, ...env },
    port,
    onFault,
  });

  const pool = new Pool(`http://127.0.0.1:${port}`);

  /** A body that is text is sent as it is. `expected` lists the refusals that are no fault. */
  async function call(method, path, body, expected = []) {
    const { statusCode, body: answer } = await pool.request({
      method,
      path,
      headers: { authorization: `Bearer ${TOKEN}`, ...(body && { "content-type": "application/json" }) },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    if (statusCode < 300 || expected.includes(statusCode)) return answer.json();
    throw new Error(`${method} ${path} was answered with ${statusCode}: ${await answer.text()}`);
  }
  const get = (path) => call("GET", `/api/v1${path}`);
  const post = (path, body, expected) => call("POST", `/api/v1${path}`, body, expected);
  const send = (source, body, expected) => call("POST", `/hooks/${source}`, body, expected);

  async function listening() {
    await service.listening();
    await until(
      "the service to be ready",
      async () => (await call("GET", "/readyz", undefined, [503])).status === "ok",
    );
  }

  /** How many jobs are in one of these states, over all routes. */
  async function countJobs(...states) {
    const { items } = await get("/routes");
    return items.flatMap(({ jobs }) => states.map((state) => jobs[state] ?? 0)).reduce((sum, count) => sum + count);
  }
  const drained = () => until("the last jobs to be settled", async () => !(await countJobs("queued", "processing")));
  // A repeat that was wrongly queued must get its chance to reach the sink.
  const stop = () => drained().then(service.stop);
  return { ...service, listening, call, get, post, send, countJobs, drained, stop };
}
