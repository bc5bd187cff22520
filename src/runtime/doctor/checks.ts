import type { Clock } from "../../core/clock.ts";
import { untried } from "../../core/probe.ts";
import type { Source, SourceType } from "../../core/source.ts";
import { isPulled, type TargetType } from "../../core/target.ts";
import type { CallSettings } from "../../integrations/http/call-settings.ts";
import { probeCall } from "../../integrations/http/probe.ts";
import { sourceTypes } from "../../integrations/sources.ts";
import { targetTypes } from "../../integrations/targets.ts";
import type { StoreLocation } from "../../store/open.ts";
import type { Configuration, RouteSettings } from "../configuration/schema.ts";
import type { Check } from "./check.ts";
import { type ProbeContexts, probeContexts } from "./contexts.ts";
import { serviceChecks } from "./service-checks.ts";

const NO_PROBE = untried("Nothing of it can be tried without an effect.");

/** All that can be tried of a configuration. Nothing is reached until a check is run. */
export function checksOf(configuration: Configuration, location: StoreLocation, clock: Clock): Check[] {
  const contexts = probeContexts(configuration, location.dataFolder, clock);
  const sources = new Map<string, Source>();
  const ofSources = Object.entries(configuration.sources).map(([name, settings]) => {
    const type: SourceType = sourceTypes[settings.type];
    const source = type.create(settings, contexts.ofSource(name));
    sources.set(name, source);
    return sourceCheck(name, settings.type, source);
  });
  return [
    ...ofSources,
    ...Object.entries(configuration.routes).flatMap(([name, route]) => routeChecks(name, route, contexts)),
    ...channelChecks(configuration, clock),
    ...serviceChecks({ configuration, location, sources, clock }),
  ];
}

function sourceCheck(name: string, type: string, source: Source): Check {
  return {
    kind: "source",
    name,
    type,
    async probe(signal) {
      await source.open?.();
      return source.probe?.(signal) ?? [NO_PROBE];
    },
  };
}

function routeChecks(
  name: string,
  { target: settings, fetch, lookup }: RouteSettings,
  contexts: ProbeContexts,
): Check[] {
  const context = contexts.ofTarget(name);
  const type: TargetType = targetTypes[settings.type];
  const ofTarget: Check = {
    kind: "target",
    name,
    type: settings.type,
    async probe(signal) {
      const target = type.create(settings, context);
      try {
        return (await target.probe?.(signal)) ?? [NO_PROBE];
      } finally {
        if (!isPulled(target)) await target.close();
      }
    },
  };
  const ofCall = (kind: Check["kind"], call: CallSettings | undefined): Check[] =>
    call ? [{ kind, name, type: null, probe: (signal) => probeCall(call, context.clock, signal) }] : [];
  return [...ofCall("fetch", fetch), ofTarget, ...ofCall("lookup", lookup)];
}

function channelChecks({ alerts }: Configuration, clock: Clock): Check[] {
  return Object.entries(alerts.channels).map(([name, { type, probe }]) => ({
    kind: "channel",
    name,
    type,
    probe: async (signal) => [
      await probe(clock, signal),
      untried(`Whether a notice gets through. To send one: onceflow alerts test ${name}`),
    ],
  }));
}
