// Drills the routes of a configuration. Each route is drilled once with each of its sources.
import type { Trigger } from "../../core/event.ts";
import { Problem } from "../../core/problem.ts";
import { writeDuration } from "../../core/settings.ts";
import { suggest } from "../../core/text.ts";
import { readFields } from "../../engine/intake/fields.ts";
import {
  type DrillOptions,
  type DrillSubject,
  drill,
  type JudgedPlay,
  type PlayedScenario,
} from "../../flows/drill/drill.ts";
import type { DrillResult, ScenarioName } from "../../flows/drill/result.ts";
import { isIdempotent } from "../../integrations/shared/idempotent.ts";
import { triggerScope } from "../../wdl/expressions/index.ts";
import { maxWorkMs } from "../configuration/in-doubt.ts";
import type { EnvironmentVariables } from "../yaml/settings.ts";
import { describeHarmless, expectedCount, routeAnomaly } from "./anomalies.ts";
import { PlayClock } from "./clock.ts";
import { playRoute, type RouteScript, type RouteSetup } from "./play.ts";
import { ROUTE_SCENARIOS, type SampledRoute, sentOnce, undisturbed } from "./scenarios.ts";
import { loadDrilledSettings } from "./settings.ts";
import { EventVariants, madeUpSample, readSample } from "./variants.ts";

interface RouteDrillOptions extends DrillOptions {
  env: EnvironmentVariables;
  /** By default, an event is made up for each route. */
  sample?: Trigger | undefined;
  /** If set, only the route of this name is drilled. */
  route?: string | undefined;
  /** If set, routes are drilled only with the source of this name. */
  source?: string | undefined;
}

interface ScriptPlay extends JudgedPlay {
  script: RouteScript;
  /** What came of the play, in whole sentences. */
  outcome: string;
}

/** Rejects with a problem if the file or the sample cannot be used. */
export async function drillConfiguration(file: string, options: RouteDrillOptions): Promise<DrillResult> {
  const { env, seed, sample } = options;
  const { sources, routes, surelyLoops } = await loadDrilledSettings(file, env);
  const all = Object.entries(routes).flatMap(([routeName, route]) =>
    Object.entries(sources)
      .filter(([sourceName]) => route.source.includes(sourceName))
      .map(([sourceName, source]) => ({
        routeName,
        route,
        sourceName,
        source,
        seed,
        surelyLoops: surelyLoops(routeName, sourceName),
      })),
  );
  const chosen = filterByName(filterByName(all, "route", options.route, file), "source", options.source, file);
  const subjects = chosen.map(
    (setup): DrillSubject => ({
      kind: "route",
      name: setup.route.source.length > 1 ? `${setup.routeName} from ${setup.sourceName}` : setup.routeName,
      file,
      isEventMadeUp: !sample,
      async prepare() {
        const sampled = withSample(setup, sample);
        return (await whyNothingCanBeProved(sampled)) ?? ((name) => playScenario(name, sampled));
      },
    }),
  );
  return drill(subjects, options);
}

/** Keeps the pairs of route and source that have the named route or source. Throws a problem if none is left. */
function filterByName(
  setups: RouteSetup[],
  kind: "route" | "source",
  name: string | undefined,
  file: string,
): RouteSetup[] {
  const nameOf = (setup: RouteSetup) => setup[`${kind}Name`];
  const kept = setups.filter((setup) => name === undefined || nameOf(setup) === name);
  if (kept.length > 0) return kept;
  throw new Problem({
    code: `unknown-${kind}`,
    problem: `${file} has no ${kind}${name === undefined ? "" : ` named "${name}"`} to drill.`,
    mend: suggest(name ?? "", [...new Set(setups.map(nameOf))]),
  });
}

function withSample(setup: RouteSetup, sample: Trigger | undefined): SampledRoute {
  const { source, route } = setup;
  const event = sample ? readSample(sample, source) : madeUpSample(source, route);
  const clock = new PlayClock();
  const { version, identity } = readFields(event, { ...source, parks: true }, triggerScope(event, clock), clock.now());
  return {
    ...setup,
    variants: new EventVariants(event, source, route),
    hasVersion: version !== null,
    hasId: identity !== "made",
  };
}

/** Why no scenario could prove anything, if the event does not reach the target even when undisturbed. */
async function whyNothingCanBeProved(sampled: SampledRoute): Promise<string | undefined> {
  const { effects, deliveries } = await playRoute(sampled, sentOnce(sampled, "Undisturbed"));
  if (effects.length > 0) return undefined;
  const reasons = deliveries.flatMap(({ words, why }) => [`it ${words}.`, why?.replace(/\.?$/, ".") ?? []].flat());
  return `Even undisturbed, the event never reaches the target: ${reasons.join(" ")} Give a sample that the route accepts.`;
}

async function playScenario(name: ScenarioName, sampled: SampledRoute): Promise<PlayedScenario<ScriptPlay> | string> {
  const scripts = ROUTE_SCENARIOS[name](sampled);
  if (typeof scripts === "string") return scripts;
  const plays: ScriptPlay[] = [];
  for (const script of scripts) plays.push(await playScript(script, sampled));
  return {
    plays,
    typical: plays.at(-1),
    describe({ script, outcome }, verdict) {
      const others = scripts.filter((other) => other !== script).map(({ story }) => story);
      const alsoPlayed = verdict === "unsafe" || others.length === 0 ? "" : ` Also played: ${others.join(". ")}.`;
      return { summary: `${script.story}. ${outcome}${alsoPlayed}`, notes: assumptionsOn(sampled) };
    },
  };
}

async function playScript(script: RouteScript, setup: RouteSetup): Promise<ScriptPlay> {
  const { routeName, route, seed } = setup;
  const played = await playRoute(setup, script);
  const expected = expectedCount(await playRoute(setup, undisturbed(script)));
  const anomaly = routeAnomaly(script, played, route);
  return {
    script,
    anomaly,
    outcome: anomaly?.words ?? describeHarmless(played, route),
    effects: [
      { owner: routeName, action: route.target.type, words: "does the work", expected, actual: played.effects.length },
    ],
    witness: { seed, steps: played.timeline },
  };
}

function assumptionsOn({ route: { target, lookup, timeout }, hasId }: SampledRoute): string[] {
  return [
    !hasId && "The event has no id. If its sender gives an eventId or an Idempotency-Key, put that in the sample.",
    target.type === "flow" &&
      "The route is drilled up to the start of its flow, so a run's resuming after a crash is not played. Drill the export too.",
    isIdempotent(target) && "The target is idempotent, so it is trusted to do the work of each idempotency key once.",
    lookup && "The lookup is trusted to tell truly what has taken effect so far.",
    lookup?.after !== undefined &&
      `Work that is in doubt is taken to end within ${writeDuration(maxWorkMs(timeout))}. If yours can take longer, make the lookup's after longer than that.`,
  ].filter((note) => typeof note === "string");
}
