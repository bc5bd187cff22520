// One play of a flow: events arrive at fresh simulated systems, and their runs go side by side on virtual time.

import { HOUR_MS } from "../../../core/clock.ts";
import { memoised } from "../../../core/collections.ts";
import type { JsonObject } from "../../../core/json.ts";
import { VirtualClock } from "../../../core/virtual-clock.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { countAt, hasOption } from "../../../wdl/definitions/step-settings.ts";
import { firingsOf, type RunStatus, runFlow } from "../../../wdl/interpreter/index.ts";
import type { WitnessStep } from "../result.ts";
import type { TriggerEvent } from "../systems/calls.ts";
import { SimulatedSystems } from "../systems/systems.ts";
import { FaultInjector, InjectedCrash, type PlayState, RunWorld } from "./run-world.ts";
import type { FlowPlay, FlowScript, FlowSetup, TriggerDelivery } from "./script.ts";

export const MAX_PLAY_STEPS = 5_000;
/** A flow that appears this often in one chain of runs, each started by the run before, is taken to loop for ever. */
const LOOP_ROUNDS = 12;
/**
 * Replaces `LOOP_ROUNDS` in a play that reached `MAX_PLAY_STEPS`. If each run starts several others, the steps run out
 * while the chains of runs are still short.
 */
const LOOP_ROUNDS_IF_CUT_SHORT = 4;
const ECHO_DELAY_MS = 5_000;
const RESUBMISSION_DELAY_MS = HOUR_MS;

const ENDINGS: Record<RunStatus, string> = {
  Succeeded: "The run succeeds",
  Failed: "The run fails",
  Cancelled: "The run ends as cancelled",
  TimedOut: "The run times out",
};

interface RunCause {
  flow: Flow;
  outputs: JsonObject;
  delivery: TriggerDelivery;
  /** The flows of the earlier runs whose writes led to this run, oldest first. */
  ancestors: Flow[];
}

/** Ends the runs that are under way when the play is cut short or is found to loop. */
class PlayStopped extends Error {
  override readonly name = "PlayStopped";
}

/** The same arguments give the same play. `interleaving` is the seed of the network's delays. */
export async function playFlow(setup: FlowSetup, script: FlowScript, interleaving?: string): Promise<FlowPlay> {
  const player = new FlowPlayer(setup, script, interleaving);
  return player.time.drive(player.perform());
}

class FlowPlayer implements PlayState {
  readonly time: VirtualClock;
  readonly systems: SimulatedSystems;
  readonly faults: FaultInjector;
  readonly interleaving: string | undefined;
  readonly played: FlowPlay = {
    effects: [],
    calls: [],
    runs: [],
    timeline: [],
    caveats: new Set(),
    hasOpenClaims: false,
    hasEchoes: false,
    loop: undefined,
    steps: 0,
    isCutShort: false,
  };
  readonly #setup: FlowSetup;
  readonly #script: FlowScript;
  readonly #limiterOf = memoised((flow: Flow) => new RunLimiter(flow));
  readonly #pendingWork: Promise<void>[] = [];
  #runCount = 0;
  #longestChain: Flow[] = [];

  constructor(setup: FlowSetup, script: FlowScript, interleaving: string | undefined) {
    this.time = new VirtualClock(setup.startsAt);
    this.systems = new SimulatedSystems(setup.facts, () => this.time.now());
    this.faults = new FaultInjector(script.fault);
    this.interleaving = interleaving;
    this.#setup = setup;
    this.#script = script;
  }

  async perform(): Promise<FlowPlay> {
    const { flow } = this.#setup;
    for (const delivery of this.#script.deliveries) {
      if (!this.#script.overlaps) await this.#finishPendingWork();
      await this.#wait(delivery.gapMs);
      if (!delivery.isStale) this.systems.seed(flow, delivery.outputs);
      this.#fireTrigger({ flow, outputs: delivery.outputs, delivery, ancestors: [] }, delivery.label);
    }
    await this.#finishPendingWork();
    if (this.played.isCutShort) this.played.loop ??= loopIn(this.#longestChain, LOOP_ROUNDS_IF_CUT_SHORT);
    return { ...this.played, hasOpenClaims: this.systems.hasOpenClaims() };
  }

  countStep(): void {
    this.played.isCutShort ||= ++this.played.steps > MAX_PLAY_STEPS;
    if (this.played.isCutShort || this.played.loop) throw new PlayStopped();
  }

  record(step: Omit<WitnessStep, "atMs">): void {
    this.played.timeline.push({ atMs: this.time.now() - this.#setup.startsAt, ...step });
  }

  #fireTrigger(cause: RunCause, label: string): void {
    const { flow, outputs } = cause;
    const parameters = this.#setup.parametersOf(flow);
    for (const { triggerOutputs, heldBack } of firingsOf(flow, outputs, this.time.now(), parameters)) {
      if (heldBack === undefined) this.#start({ ...cause, outputs: triggerOutputs }, `starts for ${label}`);
      else this.record({ actor: "Trigger", kind: "event", text: `A condition of "${flow.name}" holds back ${label}` });
    }
  }

  #start(cause: RunCause, words: string): void {
    this.#track(this.#limiterOf(cause.flow).run(() => this.#run(cause, words)));
  }

  async #run(cause: RunCause, words: string): Promise<void> {
    const { flow, outputs, delivery } = cause;
    const { seed, flows } = this.#setup;
    const parameters = this.#setup.parametersOf(flow);
    const number = ++this.#runCount;
    const actor = `Run ${number}`;
    const onEcho = (event: TriggerEvent) => this.#echo(event, cause, number);
    const world = new RunWorld(this, { actor, seed: `${seed}/${number}`, delivery, onEcho });
    this.record({ actor, kind: "event", text: `"${flow.name}" ${words}` });
    try {
      const result = await runFlow(flow, { id: `run-${number}`, triggerOutputs: outputs, parameters }, world, flows);
      this.played.runs.push({ delivery, result, isEcho: cause.ancestors.length > 0 });
      this.record({ actor, kind: "end", text: ENDINGS[result.status] });
    } catch (error) {
      if (error instanceof PlayStopped) return;
      if (!(error instanceof InjectedCrash)) throw error;
      this.record({ actor, kind: "fault", text: "The run crashes" });
      this.#after(RESUBMISSION_DELAY_MS, () => this.#start(cause, `is resubmitted in place of run ${number}`));
    }
  }

  #echo({ flow, outputs }: TriggerEvent, writer: RunCause, number: number): void {
    if (!this.#setup.flows.includes(flow)) return;
    this.played.hasEchoes = true;
    if (!this.#script.echoes) return;
    const ancestors = [...writer.ancestors, writer.flow];
    if (ancestors.length > this.#longestChain.length) this.#longestChain = ancestors;
    this.played.loop ??= loopIn(ancestors, LOOP_ROUNDS);
    const cause = { flow, outputs, delivery: writer.delivery, ancestors };
    this.#after(ECHO_DELAY_MS, () => this.played.loop || this.#fireTrigger(cause, `a write of run ${number}`));
  }

  #after(delayMs: number, act: () => void): void {
    this.#track(this.#wait(delayMs).then(act));
  }

  #track(work: Promise<void>): void {
    // A rejection is thrown when `#finishPendingWork` awaits the work. Until then, Node must not count it as unhandled.
    work.catch(() => {});
    this.#pendingWork.push(work);
  }

  async #finishPendingWork(): Promise<void> {
    while (this.#pendingWork.length > 0) await this.#pendingWork.shift();
  }

  #wait(delayMs: number): Promise<void> {
    return this.time.sleepUntil(this.time.now() + delayMs);
  }
}

/**
 * Lets as many runs of a flow go at once as its trigger allows, and queues the others. Unlike the p-limit package, it
 * starts a run synchronously when there is room, so the timeline shows a trigger's firings in their order.
 */
class RunLimiter {
  #freeSlots: number;
  readonly #waiting: (() => void)[] = [];

  constructor({ triggers: [trigger] }: Flow) {
    const limit = trigger && countAt(trigger.json, "runtimeConfiguration", "concurrency", "runs");
    this.#freeSlots = trigger && hasOption(trigger, "SingleInstance") ? 1 : limit || Number.POSITIVE_INFINITY;
  }

  async run(work: () => Promise<void>): Promise<void> {
    if (this.#freeSlots-- <= 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      await work();
    } finally {
      this.#freeSlots++;
      this.#waiting.shift()?.();
    }
  }
}

/**
 * Finds a loop in a chain of flows, each started by the one before. If the chain's last flow appears `rounds` times or
 * more, gives the flows of the latest round: from that flow's previous appearance up to its last.
 */
function loopIn(chain: Flow[], rounds: number): Flow[] | undefined {
  const indexes = chain.flatMap((flow, index) => (flow === chain.at(-1) ? [index] : []));
  return indexes.length < rounds ? undefined : chain.slice(indexes.at(-2), -1);
}
