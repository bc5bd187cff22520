// `run --live`: runs a flow against real systems.
import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import { systemClock } from "../../core/clock.ts";
import { Problem } from "../../core/problem.ts";
import type { ChosenFlow } from "../../flows/run/choose.ts";
import type { RunReport, TriggeredRuns } from "../../flows/run/outcome.ts";
import { outcomeOf, type RunInput, runFirings } from "../../flows/run/run.ts";
import { LiveCalls, liveWorld } from "../../integrations/flow/live/calls.ts";
import { type LiveSettings, liveSettings } from "../../integrations/flow/live/settings.ts";
import { checkSupported } from "../../integrations/flow/live/support.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { runFlow } from "../../wdl/interpreter/index.ts";
import { YamlFile } from "../yaml/file.ts";
import { checkSettings } from "../yaml/settings.ts";

interface LiveRunOptions {
  connectionsFile: string | undefined;
  /** Allowed in addition to the origins that the connections file allows. */
  allowOrigins: LiveSettings["allowOrigins"];
}

/** Rejects before any call is made if one of the actions cannot run live. */
export async function runLive(chosen: ChosenFlow, input: RunInput, options: LiveRunOptions): Promise<RunReport> {
  const outcome = await outcomeOf(chosen.flow, {}, () => runWithLiveCalls(chosen, input, options));
  return { ...chosen, isMocked: false, outcomes: [outcome] };
}

async function runWithLiveCalls(
  { flow, family }: ChosenFlow,
  input: RunInput,
  options: LiveRunOptions,
): Promise<TriggeredRuns> {
  const settings = await settingsOf(options);
  refuseUnsupported(family, settings, input);
  const calls = new LiveCalls(settings, { clock: systemClock, folder: dirname(options.connectionsFile ?? ".") });
  try {
    await calls.open();
    return await runFirings(flow, input, systemClock.now(), (triggerOutputs) => {
      const start = { id: randomUUID(), triggerOutputs, parameters: input.parameters };
      return runFlow(flow, start, liveWorld(calls, systemClock), family);
    });
  } finally {
    await calls.close();
  }
}

async function settingsOf({ connectionsFile: file, allowOrigins }: LiveRunOptions): Promise<LiveSettings> {
  const settings =
    file === undefined
      ? liveSettings.parse({})
      : await checkSettings(await YamlFile.read(file), [], liveSettings, process.env);
  return allowOrigins ? { ...settings, allowOrigins: [...(settings.allowOrigins ?? []), ...allowOrigins] } : settings;
}

function refuseUnsupported(family: Flow[], settings: LiveSettings, { parameters }: RunInput): void {
  try {
    checkSupported(family, settings, parameters);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const mend = "Nothing was run. Give those settings with --connections or --allow-origin, or leave out --live.";
    throw new Problem({ ...error.details, mend });
  }
}
