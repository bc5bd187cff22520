import type { Outcome } from "../../core/job.ts";
import type { ProbeResult } from "../../core/probe.ts";
import type { Delivery, Target, TargetContext, TargetType } from "../../core/target.ts";
import { type FlowSettings, flowSettings } from "./settings.ts";
import type { FlowTarget } from "./target.ts";

export const flowTarget: TargetType<typeof flowSettings> = {
  settings: flowSettings,
  create: (settings, context) => new LazyFlowTarget(settings, context),
};

/** Loads the interpreter and the connectors at first use, so that a service with no flow does not start slower. */
class LazyFlowTarget implements Target {
  /**
   * An interrupted run is resumed from its journal, never started again. So a job in doubt needs a person's decision.
   */
  readonly idempotent = false;
  readonly #settings: FlowSettings;
  readonly #context: TargetContext;
  #target: FlowTarget | undefined;

  constructor(settings: FlowSettings, context: TargetContext) {
    this.#settings = settings;
    this.#context = context;
  }

  async open(): Promise<void> {
    return (await this.#load()).open();
  }

  async probe(): Promise<ProbeResult[]> {
    return (await this.#load()).probe();
  }

  async deliver(delivery: Delivery): Promise<Outcome> {
    return (this.#target ?? (await this.#load())).deliver(delivery);
  }

  async resume(delivery: Delivery): Promise<Outcome> {
    return (this.#target ?? (await this.#load())).resume(delivery);
  }

  windDown(): void {
    this.#target?.windDown();
  }

  async close(): Promise<void> {
    await this.#target?.close();
  }

  async #load(): Promise<FlowTarget> {
    const { FlowTarget } = await import("./target.ts");
    this.#target ??= new FlowTarget(this.#settings, this.#context);
    return this.#target;
  }
}
