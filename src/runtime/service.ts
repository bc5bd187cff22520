import type { ConfiguredParts } from "../api/app.ts";
import type { ListenAddress } from "../api/listeners.ts";
import { createServer } from "../api/server.ts";
import { type Clock, systemClock } from "../core/clock.ts";
import type { EventReceipt } from "../core/event.ts";
import type { Log } from "../core/log.ts";
import { allObservers } from "../core/observer.ts";
import { Problem } from "../core/problem.ts";
import type { SubmittedEvent } from "../core/source.ts";
import { ActivityRecorder } from "../operations/activity-recorder.ts";
import { Metrics } from "../operations/metrics/metrics.ts";
import { BackgroundState } from "../operations/periodic-task.ts";
import { Replies } from "../operations/replies.ts";
import { ensureAdminToken } from "../operations/tokens.ts";
import { startTracing } from "../operations/tracing/tracing.ts";
import { SearchIndexer } from "../operations/upkeep/search-indexer.ts";
import { type MigrationProgress, openStore } from "../store/open.ts";
import type { Store } from "../store/store.ts";
import type { Configuration } from "./configuration/schema.ts";
import { Reloader } from "./reloader.ts";
import type { ProcessResources } from "./wiring/resources.ts";
import { checkSnapshots, snapshotStorage } from "./wiring/snapshots.ts";

interface ServiceOptions {
  configuration: Configuration;
  /** Reads the configuration again, for a reload. */
  reread?: ((listening: ListenAddress) => Promise<Configuration>) | undefined;
  host: string;
  /** Zero takes any free port. */
  port: number;
  dataFolder: string;
  databaseUrl?: string | undefined;
  adminToken?: string | undefined;
  /** Receives the admin token if this start makes one. If it rejects, the start fails and no token is stored. */
  handOverAdminToken?: (token: string) => Promise<void>;
  /** How long a stop waits for the requests and calls under way. */
  graceMs: number;
  log: Log;
  clock?: Clock;
}

interface Service {
  url: string;
  /** The same as `url`, unless hooks have a port of their own. */
  hooksUrl: string;
  /** Set if this start made the first admin token. The token cannot be read again later. */
  newAdminToken: string | undefined;
  /**
   * Hands the event that `read` gives to an `api` source. If `read` throws a problem, that is counted as a refused
   * request.
   */
  send(source: string, read: () => SubmittedEvent): Promise<EventReceipt>;
  /** Reads the configuration again and puts it in force. If it rejects, the old configuration stays in force. */
  reload(actor: string): Promise<{ needRestart: string[] }>;
  /** Lets the requests and calls under way finish, and resolves once the store is closed. */
  stop(): Promise<void>;
}

/** Resolves once the service is listening and delivering. If it rejects, nothing is left running. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { dataFolder, databaseUrl, clock, log } = options;
  const reportMigration = (progress: MigrationProgress) => log.info(progress, "migrating the store");
  return serve(await openStore({ dataFolder, databaseUrl, clock, reportMigration }), options);
}

/** Serves from a store that is already open, and closes the store on a stop or a failed start. */
export async function serve(store: Store, options: ServiceOptions): Promise<Service> {
  const stops: (() => Promise<void>)[] = [];
  try {
    return await start(store, options, (stop) => stops.push(stop));
  } catch (error) {
    await Promise.allSettled(stops.map((stop) => stop()));
    await store.close();
    throw error;
  }
}

/**
 * Passes `onFailure` a stop function for each part that it opens, so that the caller can undo a start that fails half
 * way.
 */
async function start(
  store: Store,
  options: ServiceOptions,
  onFailure: (stop: () => Promise<void>) => void,
): Promise<Service> {
  const { configuration, reread = async () => configuration, dataFolder, graceMs, log, clock = systemClock } = options;
  const activity = new ActivityRecorder({ store, clock, log });
  const metrics = new Metrics(clock);
  const indexer = new SearchIndexer({ store, clock, log });
  onFailure(() => indexer.stop());
  const observer = allObservers(activity, metrics, indexer);
  const replies = new Replies(store.history.replies, () => reloader.components.publicUrl, clock);
  const tracing = configuration.tracing && (await startTracing(configuration.tracing, { clock, log }));
  if (tracing) onFailure(() => tracing.stop());
  let addresses = { url: "", hooksUrl: "" };
  const snapshots = snapshotStorage(configuration, dataFolder);
  const resources: ProcessResources = {
    store,
    dataFolder,
    clock,
    log,
    observer,
    replies,
    tracing,
    snapshots,
    checkSnapshots: () => checkSnapshots(snapshots, store, configuration.snapshots !== undefined),
    watchers: new Map(),
    backgroundState: new BackgroundState(),
    url: () => addresses.url,
  };
  const reloader: Reloader = await Reloader.open(configuration, resources);
  onFailure(() => reloader.stop(graceMs));

  async function reload(actor: string): Promise<{ needRestart: string[] }> {
    const listening = { host: options.host, port: Number(URL.parse(addresses.hooksUrl)?.port || options.port) };
    const result = await reloader
      .reload(() => reread(listening))
      .catch((error) => {
        log.error(error instanceof Problem ? { detail: error.message } : { err: error }, "configuration not reloaded");
        throw error;
      });
    log.info({ actor, ...result }, "configuration reloaded");
    // The new configuration is in force by now, so a failed audit entry must not make the reload look failed.
    await store.history.audit
      .record({ actor, action: "reload", reason: "", selection: {} })
      .catch((error) => log.error({ actor, err: error }, "reload not audited"));
    return result;
  }

  const inForce = () => reloader.components;
  const consoleUrl = () => reloader.components.consoleUrl();
  const server = await createServer({
    ...resources,
    access: configuration,
    consoleUrl,
    inForce,
    reloaded: () => reloader.reloaded(),
    metrics,
    reload,
  });
  onFailure(() => server.close(0));
  // Listening comes first, so that a start which finds its port taken has changed no job, and has made no admin token
  // that nobody saw.
  addresses = await server.listen(options);
  await reloader.start();
  const newAdminToken = await ensureAdminToken(store.access, options.adminToken, options.handOverAdminToken);
  indexer.start();
  server.markStarted();
  log.info({ url: addresses.url }, "listening");

  async function drain(): Promise<void> {
    log.info({ graceMs }, "stopping");
    replies.stop();
    await Promise.all([server.close(graceMs), reloader.stop(graceMs)]);
    await Promise.all([activity.stop(), indexer.stop(), tracing?.stop()]);
    await store.close();
    log.info({}, "stopped");
  }
  let stopped: Promise<void> | undefined;
  return {
    ...addresses,
    newAdminToken,
    send: (source, read) => sendFromProgram(inForce(), source, read),
    reload,
    stop: () => (stopped ??= drain()),
  };
}

/** Counts the embedding program's events like any other sender's, so that the overview shows when they are refused. */
async function sendFromProgram(
  { sender, refusals }: ConfiguredParts,
  source: string,
  read: () => SubmittedEvent,
): Promise<EventReceipt> {
  const program = () => "the embedding program";
  try {
    const receipt = await sender.send(source, read());
    for (const name of [source, null]) refusals.recordSuccess(name, program);
    return receipt;
  } catch (error) {
    const known = sender.sources.includes(source) ? source : null;
    if (error instanceof Problem) refusals.recordRefusal(known, error.details, program);
    throw error;
  }
}
