import type { Trigger } from "../../core/event.ts";
import { Problem } from "../../core/problem.ts";
import { writeDuration } from "../../core/settings.ts";
import { suggest } from "../../core/spelling.ts";
import { describe } from "../../engine/intake/describe.ts";
import {
  type DrillResult,
  type Progress,
  type Scenario,
  type ScenarioName,
  scenariosAmong,
} from "../../flows/drill/result.ts";
import { isIdempotent } from "../../integrations/shared/idempotent.ts";
import { triggerScope } from "../../wdl/expressions/index.ts";
import type { EnvironmentVariables } from "../configuration/variables.ts";
import { longestWorkMs } from "../review/doubts.ts";
import { PlayClock } from "./clock.ts";
import { judge } from "./judge.ts";
import { play, type Stage } from "./play.ts";
import { madeUpSample, readSample } from "./sample.ts";
import { type Cast, once, SCRIPTS, undisturbed } from "./scripts.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { Variants } from "./variants.ts";

export interface ConfigurationDrill {
  env: EnvironmentVariables;
  seed: string;
  sample?: Trigger | undefined;
  /** Each of these three narrows the drill. */
  route?: string | undefined;
  source?: string | undefined;
  scenarios?: ScenarioName[] | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** Drills each route with each of its sources. Throws a problem if the file or the sample cannot be used. */
export async function drillConfiguration(file: string, options: ConfigurationDrill): Promise<DrillResult> {
  const { seed, sample, onProgress } = options;
  const stages = stagesOf(file, await loadSettings(file, options.env), options);
  const names = scenariosAmong(options.scenarios);
  const result: DrillResult = { seed, subjects: [] };
  for (const stage of stages) {
    const name = stage.route.source.length > 1 ? `${stage.routeName} from ${stage.sourceName}` : stage.routeName;
    const cast = castOf(stage, sample);
    const obstacle = await obstacleTo(cast);
    const scenarios: Scenario[] = [];
    for (const scenario of names) {
      const done = result.subjects.length * names.length + scenarios.length;
      onProgress?.({ done, total: stages.length * names.length, subject: name, scenario });
      scenarios.push(obstacle ? unplayed(scenario, "inconclusive", obstacle) : await playScenario(scenario, cast));
    }
    result.subjects.push({ kind: "route", name, file, isEventMadeUp: !sample, scenarios });
  }
  return result;
}

function stagesOf(file: string, { sources, routes, looping }: Settings, wanted: ConfigurationDrill): Stage[] {
  const all = Object.entries(routes).flatMap(([routeName, route]) =>
    Object.entries(sources)
      .filter(([sourceName]) => route.source.includes(sourceName))
      .map(([sourceName, source]) => ({
        routeName,
        route,
        sourceName,
        source,
        seed: wanted.seed,
        surelyLoops: looping.some((echo) => echo.route === routeName && echo.from === sourceName),
      })),
  );
  const narrow = (stages: Stage[], what: "route" | "source") => {
    const [name, names] = [wanted[what], [...new Set(stages.map((stage) => stage[`${what}Name`]))]];
    if (name === undefined ? names.length > 0 : names.includes(name)) {
      return stages.filter((stage) => name === undefined || stage[`${what}Name`] === name);
    }
    const problem = `${file} has no ${what}${name === undefined ? "" : ` named "${name}"`} to drill.`;
    throw new Problem({ code: `unknown-${what}`, problem, mend: suggest(name ?? "", names) });
  };
  return narrow(narrow(all, "route"), "source");
}

function castOf(stage: Stage, sample: Trigger | undefined): Cast {
  const { source, route } = stage;
  const event = sample ? readSample(sample, source) : madeUpSample(source, route);
  const clock = new PlayClock();
  const { version, identity } = describe(event, { ...source, parks: true }, triggerScope(event, clock), clock.now());
  return {
    ...stage,
    variants: new Variants(event, source, route),
    hasVersion: version !== null,
    hasId: identity !== "made",
  };
}

/** Why no scenario can tell anything, if the event does not reach the target even when nothing is in its way. */
async function obstacleTo(cast: Cast): Promise<string | undefined> {
  const { effects, fates } = await play(cast, once(cast, "Undisturbed"));
  if (effects.length > 0) return undefined;
  const what = fates.flatMap(({ words, why }) => [`it ${words}.`, why?.replace(/\.?$/, ".") ?? []].flat()).join(" ");
  return `Even undisturbed, the event never reaches the target: ${what} Give a sample that the route accepts.`;
}

async function playScenario(name: ScenarioName, cast: Cast): Promise<Scenario> {
  const scripts = SCRIPTS[name](cast);
  if (typeof scripts === "string") return unplayed(name, "not-applicable", scripts);

  const { routeName, route, seed } = cast;
  const plays = [];
  for (const script of scripts) {
    const played = await play(cast, script);
    plays.push({ steps: played.steps, ...judge(script, played, await play(cast, undisturbed(script)), route) });
  }
  const { harm, isOpen, steps, summary, expected, actual } =
    plays.find((one) => one.harm) ?? plays.find((one) => one.isOpen) ?? plays.reduce((_, last) => last);
  const effects = [{ owner: routeName, action: route.target.type, words: "does the work", expected, actual }];
  const others = scripts.map(({ story }) => story).filter((story) => !summary.startsWith(`${story}.`));
  const alsoPlayed = harm || others.length === 0 ? "" : ` Also played: ${others.join(". ")}.`;
  const told = { name, summary: summary + alsoPlayed, effects, plays: plays.length, notes: assumptionsOn(cast) };
  if (harm) return { ...told, verdict: "unsafe", harm, witness: { seed, steps } };
  return { ...told, verdict: isOpen ? "inconclusive" : "safe" };
}

function unplayed(name: ScenarioName, verdict: "inconclusive" | "not-applicable", summary: string): Scenario {
  return { name, verdict, summary, effects: [], plays: 0, notes: [] };
}

function assumptionsOn({ route: { target, lookup, timeout }, hasId }: Cast): string[] {
  return [
    !hasId && "The event has no id. If its sender gives an eventId or an Idempotency-Key, put that in the sample.",
    target.type === "flow" &&
      "The route is drilled up to the start of its flow, so a run's resuming after a crash is not played. Drill the export too.",
    isIdempotent(target) && "The target is idempotent, so it is trusted to do the work of each idempotency key once.",
    lookup && "The lookup is trusted to tell truly what has taken effect so far.",
    lookup?.after !== undefined &&
      `Work that is in doubt is taken to end within ${writeDuration(longestWorkMs(timeout))}. If yours can take longer, make the lookup's after longer than that.`,
  ].filter((note) => typeof note === "string");
}
