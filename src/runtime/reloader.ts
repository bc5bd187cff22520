import { Problem } from "../core/problem.ts";
import { NamePlan } from "../operations/names.ts";
import type { Configuration } from "./configuration/schema.ts";
import { createComponents, type ServiceComponents } from "./wiring/components.ts";
import { configuredNames } from "./wiring/names.ts";
import type { ProcessResources } from "./wiring/resources.ts";

/** The sections of the configuration that are read only at start. */
const NEED_RESTART = ["server", "signIn", "tracing", "snapshots"] as const;

/**
 * A request that began before a reload can make jobs on the old routes for this long, since its body may take two
 * minutes to arrive.
 */
const MAX_REQUEST_MS = 150_000;

/** Holds the components in force. A reload leaves no gap: new components start before the old ones have drained. */
export class Reloader {
  readonly #resources: ProcessResources;
  readonly #configurationAtStart: Configuration;
  /** Replaced components whose calls are still under way. */
  readonly #draining = new Set<ServiceComponents>();
  #components: ServiceComponents;
  #drainMs: number;
  #lastQueued: Promise<unknown> = Promise.resolve();
  #cancelLateAdoption: (() => void) | undefined;
  #isStopping = false;

  private constructor(configuration: Configuration, resources: ProcessResources, components: ServiceComponents) {
    this.#resources = resources;
    this.#configurationAtStart = configuration;
    this.#components = components;
    this.#drainMs = maxCallMs(configuration);
  }

  /** Resolves once the first components are ready for requests. If it rejects, nothing is left open. */
  static async open(configuration: Configuration, resources: ProcessResources): Promise<Reloader> {
    return new Reloader(configuration, resources, await openComponents(configuration, resources));
  }

  get components(): ServiceComponents {
    return this.#components;
  }

  start(): Promise<void> {
    return this.#enqueue(async () => {
      await this.#components.retireRemovedRoutes();
      await this.#components.start();
    });
  }

  /** Gives the changed sections that take effect only at a restart. If it rejects, the old components stay in force. */
  reload(read: () => Promise<Configuration>): Promise<{ needRestart: string[] }> {
    return this.#enqueue(async () => this.#replace(await read()));
  }

  /** Resolves once all reloads that have been asked for have succeeded or failed. */
  reloaded(): Promise<unknown> {
    return this.#lastQueued;
  }

  async stop(graceMs: number): Promise<void> {
    this.#isStopping = true;
    this.#cancelLateAdoption?.();
    await this.#lastQueued;
    // Components that are draining are stopped a second time, which shortens their grace period to `graceMs`.
    await Promise.all([this.#components, ...this.#draining].map((components) => components.stop(graceMs)));
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastQueued.then(work);
    this.#lastQueued = result.catch(() => {});
    return result;
  }

  async #replace(configuration: Configuration): Promise<{ needRestart: string[] }> {
    if (this.#isStopping) throw stopping();
    const replacement = await openComponents(configuration, this.#resources);
    await replacement.start();

    void this.#drain(this.#components, this.#drainMs);
    this.#components = replacement;
    this.#drainMs = maxCallMs(configuration);
    const differs = (key: keyof Configuration) =>
      JSON.stringify(configuration[key]) !== JSON.stringify(this.#configurationAtStart[key]);
    return { needRestart: NEED_RESTART.filter(differs) };
  }

  async #drain(old: ServiceComponents, drainMs: number): Promise<void> {
    const { clock, log } = this.#resources;
    this.#draining.add(old);
    await old.stop(drainMs).catch((error) => log.error({ err: error }, "replaced routes did not stop cleanly"));
    this.#draining.delete(old);
    if (this.#isStopping) return;
    this.#adoptJobs();
    this.#cancelLateAdoption?.();
    this.#cancelLateAdoption = clock.after(MAX_REQUEST_MS, () => this.#adoptJobs());
  }

  /**
   * Applies the new configuration to the jobs that the old components made. It does so only once the old components
   * have drained. Any sooner, a removed route's call that is about to succeed would end in doubt, and a reload that
   * fails could have dead-lettered jobs already.
   */
  #adoptJobs(): void {
    this.#enqueue(async () => {
      if (this.#draining.size > 0 || this.#isStopping) return;
      await this.#components.retireRemovedRoutes();
      await this.#components.alignLanes();
    }).catch((error) => this.#resources.log.error({ err: error }, "adopting the jobs of replaced routes failed"));
  }
}

/**
 * Builds and opens the components. Renames of sources and routes are stored last: once the configuration is known to
 * work, but before an event can arrive under a new name.
 */
async function openComponents(configuration: Configuration, resources: ProcessResources): Promise<ServiceComponents> {
  const naming = await NamePlan.plan(await configuredNames(configuration), resources);
  const { originOf, masks, presentSource } = naming;
  const components = createComponents(configuration, { ...resources, originOf, masks, presentSource });
  await components.open();
  try {
    await naming.apply(maxCallMs(configuration));
  } catch (error) {
    await components.stop(0);
    throw error;
  }
  return components;
}

/**
 * How long replaced components may drain, so that a reload cuts no call short. Twice the timeout allows for what a
 * target does before its call, such as starting a process.
 */
function maxCallMs({ routes }: Configuration): number {
  return 2 * Math.max(0, ...Object.values(routes).map(({ timeout }) => timeout));
}

function stopping(): Problem {
  return new Problem({
    code: "stopping",
    status: 503,
    problem: "Onceflow is stopping.",
    mend: "Its next start reads the file.",
  });
}
