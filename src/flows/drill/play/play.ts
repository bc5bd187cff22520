// One play: events arrive at fresh systems, and their runs go side by side on virtual time.
import type { JsonObject } from "../../../core/json.ts";
import { remembered } from "../../../core/remembered.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { firingsOf, type RunStatus, runFlow, VirtualTime } from "../../../wdl/interpreter/index.ts";
import type { Moment } from "../result.ts";
import { SimulatedSystems, type TriggerEvent } from "../systems/index.ts";
import { Crash, Saboteur } from "./faults.ts";
import { RunWorld, type Scene } from "./run-world.ts";
import type { Delivery, Played, Script, Stage } from "./script.ts";
import { Turns } from "./turns.ts";

export const MAX_PLAY_STEPS = 5_000;
/** A flow that one event has started this often in a row, each run by the one before, is taken to go on for ever. */
const MAX_ROUNDS = 12;
/** Runs that each start several use up the steps in fewer rounds. */
const ROUNDS_OF_A_FLOOD = 4;
const ECHO_DELAY_MS = 5_000;
const RESUBMISSION_DELAY_MS = 3_600_000;

const ENDINGS: Record<RunStatus, string> = {
  Succeeded: "The run succeeds",
  Failed: "The run fails",
  Cancelled: "The run ends as cancelled",
  TimedOut: "The run times out",
};

/** What starts a run. */
interface Cause {
  flow: Flow;
  outputs: JsonObject;
  delivery: Delivery;
  /** The flows of the runs whose writes led to it, oldest first. */
  ancestors: Flow[];
}

class Stopped extends Error {
  override readonly name = "Stopped";
}

/** The same arguments give the same play. */
export async function play(stage: Stage, script: Script, interleaving?: string): Promise<Played> {
  const scene = new Play(stage, script, interleaving);
  try {
    return await scene.time.drive(scene.perform());
  } finally {
    await scene.systems.close();
  }
}

class Play implements Scene {
  readonly time: VirtualTime;
  readonly systems: SimulatedSystems;
  readonly saboteur: Saboteur;
  readonly interleaving: string | undefined;
  readonly played: Played = {
    deeds: [],
    calls: [],
    runs: [],
    moments: [],
    caveats: new Set(),
    hasOpenClaims: false,
    hasEchoes: false,
    circle: undefined,
    steps: 0,
    isCutShort: false,
  };
  readonly #stage: Stage;
  readonly #script: Script;
  readonly #turnsOf = remembered((flow: Flow) => new Turns(flow));
  readonly #underWay: Promise<void>[] = [];
  #runs = 0;
  #longest: Flow[] = [];

  constructor(stage: Stage, script: Script, interleaving: string | undefined) {
    this.time = new VirtualTime(stage.startsAt);
    this.systems = new SimulatedSystems(stage.survey, () => this.time.now());
    this.saboteur = new Saboteur(script.fault);
    this.interleaving = interleaving;
    this.#stage = stage;
    this.#script = script;
  }

  async perform(): Promise<Played> {
    const { flow } = this.#stage;
    for (const delivery of this.#script.deliveries) {
      if (!this.#script.overlaps) await this.#allEnded();
      await this.#wait(delivery.gapMs);
      if (!delivery.isStale) this.systems.seed(flow, delivery.outputs);
      this.#fire({ flow, outputs: delivery.outputs, delivery, ancestors: [] }, delivery.label);
    }
    await this.#allEnded();
    if (this.played.isCutShort) this.played.circle ??= circleIn(this.#longest, ROUNDS_OF_A_FLOOD);
    return { ...this.played, hasOpenClaims: await this.systems.hasOpenClaims() };
  }

  countStep(): void {
    this.played.isCutShort ||= ++this.played.steps > MAX_PLAY_STEPS;
    if (this.played.isCutShort || this.played.circle) throw new Stopped();
  }

  tell(moment: Omit<Moment, "atMs">): void {
    this.played.moments.push({ atMs: this.time.now() - this.#stage.startsAt, ...moment });
  }

  #fire(cause: Cause, label: string): void {
    const { flow, outputs } = cause;
    const parameters = this.#stage.parametersOf(flow);
    for (const { triggerOutputs, heldBack } of firingsOf(flow, outputs, this.time.now(), parameters)) {
      if (heldBack === undefined) this.#start({ ...cause, outputs: triggerOutputs }, `starts for ${label}`);
      else this.tell({ actor: "Trigger", kind: "event", text: `A condition of "${flow.name}" holds back ${label}` });
    }
  }

  #start(cause: Cause, words: string): void {
    this.#track(this.#turnsOf(cause.flow).take(() => this.#run(cause, words)));
  }

  async #run(cause: Cause, words: string): Promise<void> {
    const { flow, outputs, delivery } = cause;
    const { seed, flows } = this.#stage;
    const parameters = this.#stage.parametersOf(flow);
    const number = ++this.#runs;
    const actor = `Run ${number}`;
    const onEcho = (event: TriggerEvent) => this.#echo(event, cause, number);
    const world = new RunWorld(this, { actor, seed: `${seed}/${number}`, delivery, onEcho });
    this.tell({ actor, kind: "event", text: `"${flow.name}" ${words}` });
    try {
      const result = await runFlow(flow, { id: `run-${number}`, triggerOutputs: outputs, parameters }, world, flows);
      this.played.runs.push({ delivery, result, isEcho: cause.ancestors.length > 0 });
      this.tell({ actor, kind: "end", text: ENDINGS[result.status] });
    } catch (error) {
      if (error instanceof Stopped) return;
      if (!(error instanceof Crash)) throw error;
      this.tell({ actor, kind: "fault", text: "The run crashes" });
      this.#after(RESUBMISSION_DELAY_MS, () => this.#start(cause, `is resubmitted in place of run ${number}`));
    }
  }

  #echo({ flow, outputs }: TriggerEvent, writer: Cause, number: number): void {
    if (!this.#stage.flows.includes(flow)) return;
    this.played.hasEchoes = true;
    if (!this.#script.echoes) return;
    const ancestors = [...writer.ancestors, writer.flow];
    if (ancestors.length > this.#longest.length) this.#longest = ancestors;
    this.played.circle ??= circleIn(ancestors, MAX_ROUNDS);
    const cause = { flow, outputs, delivery: writer.delivery, ancestors };
    this.#after(ECHO_DELAY_MS, () => this.played.circle || this.#fire(cause, `a write of run ${number}`));
  }

  #after(delayMs: number, act: () => void): void {
    this.#track(this.#wait(delayMs).then(act));
  }

  #track(work: Promise<void>): void {
    // Its failure comes out when it is awaited in its turn, and must not count as unhandled until then.
    work.catch(() => {});
    this.#underWay.push(work);
  }

  async #allEnded(): Promise<void> {
    while (this.#underWay.length > 0) await this.#underWay.shift();
  }

  #wait(delayMs: number): Promise<void> {
    return this.time.sleepUntil(this.time.now() + delayMs);
  }
}

/** The flows from the last one's previous run on, if it has run this often. */
function circleIn(chain: Flow[], rounds: number): Flow[] | undefined {
  const places = chain.flatMap((flow, index) => (flow === chain.at(-1) ? [index] : []));
  return places.length < rounds ? undefined : chain.slice(places.at(-2), -1);
}
