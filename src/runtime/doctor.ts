// The checks of "onceflow doctor": each probes one part of a configuration, without a store and without any effect.
import { resolve } from "node:path";
import { probeFolder } from "../clients/disk/folder-setting.ts";
import { getOnce, probeOrigin } from "../clients/http/probe.ts";
import { jsonOf } from "../clients/http/result.ts";
import { readUrl } from "../clients/http/url.ts";
import { type Clock, sleep } from "../core/clock.ts";
import { isJsonObject } from "../core/json.ts";
import { type Probe, type ProbeResult, untried } from "../core/probe.ts";
import { Problem } from "../core/problem.ts";
import { RateLimiters } from "../core/rate-limiter.ts";
import { writeDuration } from "../core/settings.ts";
import type { Source, SourceContext, SourceType } from "../core/source.ts";
import { isPulled, type TargetContext, type TargetType } from "../core/target.ts";
import { BlobContainer } from "../integrations/blob/client.ts";
import { probeBlobReading, untriedBlobChange } from "../integrations/blob/probe.ts";
import type { CallSettings } from "../integrations/http/call-settings.ts";
import { probeCall } from "../integrations/http/probe.ts";
import { sourceTypes, targetTypes } from "../integrations/index.ts";
import { probeDatabase, type StoreLocation } from "../store/open.ts";
import type { Configuration, RouteSettings } from "./configuration/schema.ts";
import { createLog } from "./log.ts";
import { snapshotStorage, snapshotsNotShared } from "./wiring/snapshots.ts";
import { sourcesThatCanFail } from "./wiring/sources.ts";

/** What a check is about. For a route's target, `fetch` or `lookup`, `name` is the route's name. */
export interface DoctorSubject {
  kind: "source" | "target" | "fetch" | "lookup" | "channel" | "service";
  name: string;
  type: string | null;
}

export interface DoctorCheck extends DoctorSubject {
  probe: Probe;
}

export interface DoctorResult extends DoctorSubject {
  results: ProbeResult[];
}

interface ProbeContexts {
  ofSource(name: string): SourceContext;
  ofTarget(route: string): TargetContext;
}

interface ServiceParts {
  configuration: Configuration;
  location: StoreLocation;
  sources: Map<string, Source>;
  clock: Clock;
}

const NO_PROBE = untried("Nothing of it can be tried without an effect.");

/** Every check of a configuration. Nothing is contacted until a check is run. */
export function checksOf(configuration: Configuration, location: StoreLocation, clock: Clock): DoctorCheck[] {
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

/** Never rejects, and ends after `timeoutMs` even if the probe cannot be aborted. */
export async function runCheck(
  { probe, ...subject }: DoctorCheck,
  timeoutMs: number,
  clock: Clock,
): Promise<DoctorResult> {
  const finished = new AbortController();
  const run = async () => probe(finished.signal);
  const results = await Promise.race([
    run().catch((error) => [failureOf(error)]),
    sleep(clock, timeoutMs, finished.signal).then(() => [tooSlow(timeoutMs)]),
  ]);
  finished.abort();
  return { ...subject, results };
}

function tooSlow(timeoutMs: number): ProbeResult {
  const text = `It gave no answer in ${writeDuration(timeoutMs)}. Check its address and the firewall, or raise --timeout.`;
  return { status: "failed", text };
}

/** Only the message of a `Problem` is known to hold no secret, so no other message is shown. */
function failureOf(error: unknown): ProbeResult {
  if (error instanceof Problem) return { status: "failed", text: error.message };
  const name = error instanceof Error ? error.name : typeof error;
  return { status: "failed", text: `Trying it failed in a way that Onceflow did not foresee (${name}).` };
}

function sourceCheck(name: string, type: string, source: Source): DoctorCheck {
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
): DoctorCheck[] {
  const context = contexts.ofTarget(name);
  const type: TargetType = targetTypes[settings.type];
  const ofTarget: DoctorCheck = {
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
  const ofCall = (kind: DoctorCheck["kind"], call: CallSettings | undefined): DoctorCheck[] =>
    call ? [{ kind, name, type: null, probe: (signal) => probeCall(call, context.clock, signal) }] : [];
  return [...ofCall("fetch", fetch), ofTarget, ...ofCall("lookup", lookup)];
}

function channelChecks({ alerts }: Configuration, clock: Clock): DoctorCheck[] {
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

/** The checks of what belongs to no single source, route or channel. */
function serviceChecks(service: ServiceParts): DoctorCheck[] {
  const { configuration, sources, clock } = service;
  const { publicUrl, alerts, tracing, snapshots } = configuration;
  const hasSnapshots = snapshots !== undefined || [...sources.values()].some((source) => source.takesSnapshots);
  const unmonitored = Object.keys(alerts.channels).length === 0 ? sourcesThatCanFail(sources) : [];
  const probes: Record<string, Probe | undefined> = {
    store: async () => [await probeStore(service)],
    snapshots: hasSnapshots ? (signal) => probeSnapshots(service, signal) : undefined,
    publicUrl: publicUrl ? async (signal) => [await probePublicUrl(publicUrl, clock, signal)] : undefined,
    alerts: unmonitored.length > 0 ? async () => [noChannelWarning(unmonitored)] : undefined,
    heartbeat: alerts.heartbeat && connectionProbe(alerts.heartbeat.url.origin, "a beat"),
    tracing: tracing && connectionProbe(tracing.url.origin, "a trace"),
  };
  return Object.entries(probes).flatMap(([name, probe]) => (probe ? { kind: "service", name, type: null, probe } : []));
}

/** For SQLite, only the folder is probed: a running service locks the file, and opening the file may migrate it. */
async function probeStore({
  configuration,
  location: { dataFolder, databaseUrl },
}: ServiceParts): Promise<ProbeResult> {
  if (databaseUrl !== undefined) return probeDatabase(databaseUrl);
  return probeOwnFolder(resolve(dataFolder), configuration);
}

async function probeSnapshots(
  { configuration, location, clock }: ServiceParts,
  signal: AbortSignal,
): Promise<ProbeResult[]> {
  const { snapshots } = configuration;
  if (!snapshots && location.databaseUrl !== undefined) throw snapshotsNotShared();
  if (snapshots?.type !== "blob") {
    return [await probeOwnFolder(snapshotStorage(configuration, location.dataFolder).location, configuration)];
  }
  const reading = await probeBlobReading(new BlobContainer(snapshots, clock), snapshots.prefix, signal);
  return [reading, untriedBlobChange("write and delete", "Write and Delete")];
}

function probeOwnFolder(path: string, { limits }: Configuration): Promise<ProbeResult> {
  return probeFolder(path, { to: "write", isMade: true, minFreeBytes: limits.minFreeDisk });
}

/** A failure is only a warning: the service may not be running, or this machine may not reach the public address. */
async function probePublicUrl(publicUrl: string, clock: Clock, signal: AbortSignal): Promise<ProbeResult> {
  const result = await getOnce(readUrl(`${publicUrl}/healthz`), clock, signal);
  const body = result.kind === "reply" && result.status === 200 ? jsonOf(result) : undefined;
  if (isJsonObject(body) && body.status === "ok") {
    return { status: "ok", text: `${publicUrl}/healthz answers, as seen from this machine.` };
  }
  const cause = result.kind === "reply" ? `something else answered ${result.status}` : result.cause;
  return {
    status: "warning",
    text: `Onceflow does not answer at ${publicUrl}/healthz, because ${cause}. If it is running, check publicUrl and the proxy.`,
  };
}

function noChannelWarning(sources: string[]): ProbeResult {
  const text = `Nobody is told if one of these sources fails: ${sources.join(", ")}. Add a channel under alerts.channels.`;
  return { status: "warning", text };
}

function connectionProbe(origin: string, what: string): Probe {
  return async (signal) => [await probeOrigin(origin, signal), untried(`Whether ${what} is accepted.`)];
}

/**
 * The contexts that sources and targets are built with for a probe. They have the configuration, but any use of the
 * store throws.
 */
export function probeContexts(configuration: Configuration, dataFolder: string, clock: Clock): ProbeContexts {
  const { folder, publicUrl } = configuration;
  const shared = { folder, clock, log: createLog({ write() {} }), rateLimiters: new RateLimiters(clock) };
  const ownFolders = [resolve(dataFolder), snapshotStorage(configuration, dataFolder).location];
  return {
    ofSource: (name) => ({
      ...shared,
      name,
      ownFolders,
      otherSources: () => [],
      hookUrl: publicUrl && `${publicUrl}/hooks/${name}`,
      accept: throwNoStore,
      ask: throwNoStore,
      hint: throwNoStore,
      eventsFrom: throwNoStore,
    }),
    ofTarget: (route) => ({
      ...shared,
      route,
      originalName: route,
      ledger: { claim: throwNoStore, complete: throwNoStore, fail: throwNoStore },
      runLedger: { reserve: throwNoStore, complete: throwNoStore, fail: throwNoStore },
      journals: { read: throwNoStore, append: throwNoStore, note: throwNoStore },
      isPaused: throwNoStore,
      snapshots: { read: throwNoStore },
      downloads: { issue: throwNoStore },
      subscriber: throwNoStore,
    }),
  };
}

function throwNoStore(): never {
  throw new Error("A probe has no store.");
}
