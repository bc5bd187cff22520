import { keyWindow } from "../../core/identity.ts";
import type { TargetType } from "../../core/target.ts";
import { TimeSlice } from "../../core/time-slice.ts";
import { recheckStoredEvent } from "../../engine/intake/gates.ts";
import { idFrom } from "../../engine/intake/ids.ts";
import { attemptLedger, Ledger, runLedger } from "../../engine/ledger.ts";
import type { DownloadLinks } from "../../engine/worker/downloads.ts";
import type { WorkerRoute } from "../../engine/worker/route.ts";
import { createFetcher } from "../../integrations/http/fetch.ts";
import { createLookup } from "../../integrations/http/lookup.ts";
import { targetTypes } from "../../integrations/index.ts";
import { isIdempotent } from "../../integrations/shared/idempotent.ts";
import type { ReprocessRoute } from "../../operations/dead-letters/reprocess-planner.ts";
import type { Configuration, RouteSettings } from "../configuration/schema.ts";
import type { WiringContext } from "./resources.ts";

export function createWorkerRoutes(
  { sources, routes, folder }: Configuration,
  { store, clock, log, tracing, snapshots, originOf }: WiringContext,
  downloads: DownloadLinks,
): WorkerRoute[] {
  const ledger = new Ledger(store.effects.ledger);
  const durable = { ledger: attemptLedger(ledger), runLedger: runLedger(ledger), journals: store.effects.journals };
  const shared = { ...durable, folder, clock, log, snapshots, downloads };
  const replying = Object.values(sources).map((source) => "reply" in source && source.reply?.route);
  const around = withinTimeSlice(new TimeSlice(clock), tracing?.delivering.bind(tracing));
  return Object.entries(routes).map(([name, route]) => {
    const { target, lookup } = route;
    const type: TargetType = targetTypes[target.type];
    const subscriber = async () => (await store.control.subscribers.find(name))?.url;
    const isPaused = async () =>
      (await store.control.pauses.list()).some(({ route, paused }) => route === name && paused?.by === "operator");
    return {
      name,
      target: type.create(target, {
        ...shared,
        route: name,
        originalName: originOf("route", name),
        subscriber,
        isPaused,
      }),
      around,
      keepsReplies: replying.includes(name),
      fetcher: route.fetch && createFetcher(route.fetch, clock),
      lookup: lookup && createLookup(lookup, clock),
      ...limitsOf(route),
    };
  });
}

type Around = NonNullable<WorkerRoute["around"]>;

/**
 * One commit can start hundreds of calls, each of which may have a large body to build. They share one time slice, so
 * that they do not stall the event loop.
 */
function withinTimeSlice(slice: TimeSlice, inner: Around = (delivery, deliver) => deliver(delivery)): Around {
  const around: Around = (delivery, deliver) =>
    slice.isOverInThisTurn ? slice.next().then(() => around(delivery, deliver)) : inner(delivery, deliver);
  return around;
}

type RouteLimitSettings = Pick<
  RouteSettings,
  "ordered" | "concurrency" | "rate" | "budget" | "retry" | "timeout" | "deadline"
>;

/** A route's limits and retry policy, in the form that the worker takes. */
export function limitsOf({ ordered, concurrency, rate, budget, retry, timeout, deadline }: RouteLimitSettings) {
  return {
    ordered,
    concurrency,
    rate,
    budget,
    retry: { attempts: retry.attempts, delayMs: retry.delay, maxDelayMs: retry.maxDelay },
    timeoutMs: timeout,
    deadlineMs: deadline,
  };
}

export function createReprocessRoutes(
  { sources, routes }: Configuration,
  { clock, originOf }: WiringContext,
): Map<string, ReprocessRoute> {
  const entries = Object.entries(routes).map(([name, route]): [string, ReprocessRoute] => [
    name,
    {
      keyWindow: keyWindow(route.keepKeys),
      isOrdered: route.ordered,
      // A local flow can be run again, since the ledger keeps it from repeating the effects that it has finished.
      repeatsSafely: route.target.type === "flow" || isIdempotent(route.target),
      idempotencyKey: (...parts) => idFrom(originOf("route", name), ...parts),
      ttlMs: route.ttl ?? null,
      applyGates: (trigger, source) => recheckStoredEvent(trigger, sources[source], route, clock),
    },
  ]);
  return new Map(entries);
}
