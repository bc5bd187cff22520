import type { Trigger } from "../../core/event.ts";
import { writeJson } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { readBody } from "../../flows/run/given.ts";
import { drillConfiguration } from "../../runtime/drill/index.ts";
import { type Driller, refuseOptions } from "./options.ts";

export const drillRoutes: Driller = async (path, options, onProgress) => {
  refuseOptions(options, ["flow", "tables"], "exported flows");
  const { body, header, seed, route, source, scenario: scenarios } = options;
  const sample = body === undefined ? undefined : await readSample(body, header);
  const result = await drillConfiguration(path, {
    env: process.env,
    seed,
    sample,
    route,
    source,
    scenarios,
    onProgress,
  });
  return { result, flows: [] };
};

async function readSample(path: string, given: Record<string, string> = {}): Promise<Trigger> {
  const headers = { "content-type": "application/json", ...given };
  const bytes = Buffer.from(writeJson(await readBody(path)));
  return { payload: new Payload(bytes, headers["content-type"]), headers, queries: {} };
}
