import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import { UsageProblem } from "../cli/usage.ts";
import { originPattern } from "../clients/http/origins.ts";
import { systemClock } from "../core/clock.ts";
import { Problem } from "../core/problem.ts";
import type { Chosen } from "../flows/run/choose.ts";
import type { Played } from "../flows/run/outcome.ts";
import { type Given, playFirings } from "../flows/run/play.ts";
import {
  checkSupported,
  LiveCalls,
  type LiveSettings,
  liveSettings,
  liveWorld,
} from "../integrations/flow/live/index.ts";
import type { Flow } from "../wdl/definitions/model.ts";
import { runFlow } from "../wdl/interpreter/index.ts";
import { checkSettings } from "./configuration/check.ts";
import { readText } from "./configuration/read-text.ts";
import { YamlFile } from "./configuration/yaml-file.ts";

export interface LiveOptions {
  connections?: string;
  allowOrigin?: string[];
}

/** Rejects before any call is made if one of the actions cannot run live. */
export async function playLive({ flow, family }: Chosen, given: Given, options: LiveOptions): Promise<Played> {
  const settings = await settingsOf(options);
  refuseUnsupported(family, settings, given);
  const calls = new LiveCalls(settings, { clock: systemClock, folder: dirname(options.connections ?? ".") });
  try {
    await calls.open();
    return await playFirings(flow, given, systemClock.now(), (triggerOutputs) => {
      const start = { id: randomUUID(), triggerOutputs, parameters: given.parameters };
      return runFlow(flow, start, liveWorld(calls, systemClock), family);
    });
  } finally {
    await calls.close();
  }
}

async function settingsOf({ connections: file, allowOrigin }: LiveOptions): Promise<LiveSettings> {
  const settings =
    file === undefined
      ? liveSettings.parse({})
      : await checkSettings(new YamlFile(file, await readText(file)), [], liveSettings, process.env);
  if (!allowOrigin) return settings;
  const { data, error } = originPattern.array().safeParse(allowOrigin);
  if (error) throw new UsageProblem(`--allow-origin: ${error.issues[0]?.message}`);
  return { ...settings, allowOrigins: [...(settings.allowOrigins ?? []), ...data] };
}

function refuseUnsupported(family: Flow[], settings: LiveSettings, { parameters }: Given): void {
  try {
    checkSupported(family, settings, parameters);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const mend = "Nothing was run. Give those settings with --connections or --allow-origin, or leave out --live.";
    throw new Problem({ ...error.details, mend });
  }
}
