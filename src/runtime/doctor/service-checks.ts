// The checks of what belongs to no one source, route or channel.
import { resolve } from "node:path";
import { probeFolder } from "../../clients/disk/probe.ts";
import { jsonOf } from "../../clients/http/exchange.ts";
import { getOnce, probeOrigin } from "../../clients/http/probe.ts";
import { readUrl } from "../../clients/http/url.ts";
import type { Clock } from "../../core/clock.ts";
import { isJsonObject } from "../../core/json.ts";
import { type Probe, type ProbeResult, untried } from "../../core/probe.ts";
import type { Source } from "../../core/source.ts";
import { Container } from "../../integrations/blob/client/container.ts";
import { probeReading, untriedChange } from "../../integrations/blob/client/probe.ts";
import { probeDatabase, type StoreLocation } from "../../store/open.ts";
import type { Configuration } from "../configuration/schema.ts";
import { notShared, snapshotStorage } from "../parts/snapshots.ts";
import { namesWithHealth } from "../parts/sources.ts";
import type { Check } from "./check.ts";

interface Installation {
  configuration: Configuration;
  location: StoreLocation;
  sources: Map<string, Source>;
  clock: Clock;
}

export function serviceChecks(installation: Installation): Check[] {
  const { configuration, sources, clock } = installation;
  const { publicUrl, alerts, tracing, snapshots } = configuration;
  const hasSnapshots = snapshots !== undefined || [...sources.values()].some((source) => source.takesSnapshots);
  const unheard = Object.keys(alerts.channels).length === 0 ? namesWithHealth(sources) : [];
  const probes: Record<string, Probe | undefined> = {
    store: async () => [await probeStore(installation)],
    snapshots: hasSnapshots ? (signal) => probeSnapshots(installation, signal) : undefined,
    publicUrl: publicUrl ? async (signal) => [await probePublicUrl(publicUrl, clock, signal)] : undefined,
    alerts: unheard.length > 0 ? async () => [noChannelWarning(unheard)] : undefined,
    heartbeat: alerts.heartbeat && connectionTo(alerts.heartbeat.url.origin, "a beat"),
    tracing: tracing && connectionTo(tracing.url.origin, "a trace"),
  };
  return Object.entries(probes).flatMap(([name, probe]) => (probe ? { kind: "service", name, type: null, probe } : []));
}

/** SQLite is not opened: a running service has it locked, and opening may migrate it. */
async function probeStore({
  configuration,
  location: { dataFolder, databaseUrl },
}: Installation): Promise<ProbeResult> {
  if (databaseUrl !== undefined) return probeDatabase(databaseUrl);
  return probeOwnFolder(resolve(dataFolder), configuration);
}

async function probeSnapshots(
  { configuration, location, clock }: Installation,
  signal: AbortSignal,
): Promise<ProbeResult[]> {
  const { snapshots } = configuration;
  if (!snapshots && location.databaseUrl !== undefined) throw notShared();
  if (snapshots?.type !== "blob") {
    return [await probeOwnFolder(snapshotStorage(configuration, location.dataFolder).place, configuration)];
  }
  const reading = await probeReading(new Container(snapshots, clock), snapshots.prefix, signal);
  return [reading, untriedChange("write and delete", "Write and Delete")];
}

function probeOwnFolder(path: string, { limits }: Configuration): Promise<ProbeResult> {
  return probeFolder(path, { to: "write", isMade: true, minFreeBytes: limits.minFreeDisk });
}

/** No more than a warning: the service may not have been started, and a network may not reach its own outside. */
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

function connectionTo(origin: string, what: string): Probe {
  return async (signal) => [await probeOrigin(origin, signal), untried(`Whether ${what} is accepted.`)];
}
