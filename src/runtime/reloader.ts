import { Problem } from "../core/problem.ts";
import { Naming } from "../operations/names.ts";
import type { Configuration } from "./configuration/schema.ts";
import { type Components, createComponents } from "./wiring/components.ts";
import { namesOf } from "./wiring/names.ts";
import type { ProcessResources } from "./wiring/resources.ts";

/** These are read once, at start. */
const NEED_RESTART = ["server", "signIn", "tracing", "snapshots"] as const;

/** A request that began before a reload goes by the old routes, and its body may take two minutes to arrive. */
const MAX_REQUEST_MS = 150_000;

/** Holds the parts in force, and replaces them without a gap: the new ones start before the old ones have drained. */
export class Reloader {
  readonly #foundation: ProcessResources;
  readonly #atStart: Configuration;
  /** Replaced parts whose calls are still under way. */
  readonly #draining = new Set<Components>();
  #parts: Components;
  #drainMs: number;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #cancelLastLook: (() => void) | undefined;
  #isStopping = false;

  private constructor(configuration: Configuration, foundation: ProcessResources, parts: Components) {
    this.#foundation = foundation;
    this.#atStart = configuration;
    this.#parts = parts;
    this.#drainMs = longestCallMs(configuration);
  }

  /** Resolves once the first parts are ready for requests. If it rejects, nothing is left open. */
  static async open(configuration: Configuration, foundation: ProcessResources): Promise<Reloader> {
    return new Reloader(configuration, foundation, await openComponents(configuration, foundation));
  }

  get parts(): Components {
    return this.#parts;
  }

  /** Starts the first parts. */
  start(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#parts.retireRemovedRoutes();
      await this.#parts.start();
    });
  }

  /** Gives the changed sections that are not in force until a restart. If it rejects, the old parts stay in force. */
  reload(read: () => Promise<Configuration>): Promise<{ needRestart: string[] }> {
    return this.#inTurn(async () => this.#replace(await read()));
  }

  /** Resolves once the reloads that have been asked for have ended, well or not. */
  reloaded(): Promise<unknown> {
    return this.#lastTurn;
  }

  async stop(graceMs: number): Promise<void> {
    this.#isStopping = true;
    this.#cancelLastLook?.();
    await this.#lastTurn;
    // Parts that are draining are stopped a second time, which shortens their grace period to this one.
    await Promise.all([this.#parts, ...this.#draining].map((parts) => parts.stop(graceMs)));
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastTurn.then(work);
    this.#lastTurn = result.catch(() => {});
    return result;
  }

  async #replace(configuration: Configuration): Promise<{ needRestart: string[] }> {
    if (this.#isStopping) throw stopping();
    const fresh = await openComponents(configuration, this.#foundation);
    await fresh.start();

    void this.#drain(this.#parts, this.#drainMs);
    this.#parts = fresh;
    this.#drainMs = longestCallMs(configuration);
    const differs = (key: keyof Configuration) =>
      JSON.stringify(configuration[key]) !== JSON.stringify(this.#atStart[key]);
    return { needRestart: NEED_RESTART.filter(differs) };
  }

  async #drain(old: Components, drainMs: number): Promise<void> {
    const { clock, log } = this.#foundation;
    this.#draining.add(old);
    await old.stop(drainMs).catch((error) => log.error({ err: error }, "replaced routes did not stop cleanly"));
    this.#draining.delete(old);
    if (this.#isStopping) return;
    this.#adoptJobs();
    this.#cancelLastLook?.();
    this.#cancelLastLook = clock.after(MAX_REQUEST_MS, () => this.#adoptJobs());
  }

  /**
   * Has the jobs that the old parts made follow the new ones. Any sooner, a removed route's call that is about to succeed
   * would end as `outcome-unknown`, and a failed reload would cost jobs.
   */
  #adoptJobs(): void {
    this.#inTurn(async () => {
      if (this.#draining.size > 0 || this.#isStopping) return;
      await this.#parts.retireRemovedRoutes();
      await this.#parts.alignLanes();
    }).catch((error) => this.#foundation.log.error({ err: error }, "adopting the jobs of replaced routes failed"));
  }
}

/** Names change only once the configuration is known to work, and before any event can come under a new one. */
async function openComponents(configuration: Configuration, foundation: ProcessResources): Promise<Components> {
  const naming = await Naming.plan(await namesOf(configuration), foundation);
  const { originOf, masks, presentSource } = naming;
  const parts = createComponents(configuration, { ...foundation, originOf, masks, presentSource });
  await parts.open();
  try {
    await naming.apply(longestCallMs(configuration));
  } catch (error) {
    await parts.stop(0);
    throw error;
  }
  return parts;
}

/** A reload cuts no call short. Twice the timeout allows for what a target does before its call, such as starting. */
function longestCallMs({ routes }: Configuration): number {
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
