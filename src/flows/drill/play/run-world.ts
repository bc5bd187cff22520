// The world of one run in a play: a network with delays and faults, and the systems behind it.
import { effectOf } from "../../../wdl/connectors/effects.ts";
import type { Answer, Call, Reply, Site, VirtualTime, World } from "../../../wdl/interpreter/index.ts";
import { randomFrom } from "../../../wdl/interpreter/random.ts";
import { madeUpReply } from "../../mock/index.ts";
import type { Moment } from "../result.ts";
import type { Served, SimulatedSystems, TriggerEvent } from "../systems/index.ts";
import { deedOf } from "./deeds.ts";
import { Crash, type Saboteur } from "./faults.ts";
import type { Delivery, Played } from "./script.ts";

const USUAL_DELAY_MS = 40;
/** A delay is up to this many times shorter or longer than usual, so that one run can overtake another. */
const DELAY_SPREAD = 8;
const REPLY_TIMEOUT_MS = 120_000;

/** What the runs of one play share. */
export interface Scene {
  time: VirtualTime;
  systems: SimulatedSystems;
  saboteur: Saboteur;
  played: Played;
  /** The seed of the delays. Without one, all calls take equally long. */
  interleaving: string | undefined;
  /** Throws once the play has taken too many. */
  countStep(): void;
  tell(moment: Omit<Moment, "atMs">): void;
}

export interface Part {
  /** As in "Run 2". */
  actor: string;
  seed: string;
  delivery: Delivery;
  onEcho(event: TriggerEvent): void;
}

export class RunWorld implements World {
  readonly seed: string;
  readonly #scene: Scene;
  readonly #part: Part;
  readonly #random: (() => number) | undefined;

  constructor(scene: Scene, part: Part) {
    this.seed = part.seed;
    this.#scene = scene;
    this.#part = part;
    this.#random = scene.interleaving === undefined ? undefined : randomFrom(scene.interleaving, part.actor);
  }

  now(): number {
    return this.#scene.time.now();
  }

  sleepUntil(time: number, signal: AbortSignal): Promise<void> {
    return this.#scene.time.sleepUntil(time, signal);
  }

  callbackUrl({ key }: Site): string {
    return `https://callbacks.example/${encodeURIComponent(`${this.#part.actor}/${key}`)}`;
  }

  async before(): Promise<void> {
    this.#scene.countStep();
  }

  async call(call: Call, signal: AbortSignal): Promise<Answer> {
    const { saboteur } = this.#scene;
    this.#scene.countStep();
    await this.#travel(signal);
    const refusal = saboteur.refusalOf(call);
    if (refusal) {
      this.#tell(call, "fault", `is turned away with ${refusal.statusCode}`);
      return refusal;
    }
    const reply = await this.#serve(call);
    if (saboteur.crashesAfter(call)) throw new Crash();
    if (saboteur.losesReplyTo(call)) {
      await this.sleepUntil(this.now() + REPLY_TIMEOUT_MS, signal);
      this.#tell(call, "fault", "times out, its reply lost");
      return { kind: "no-reply", message: "The request timed out." };
    }
    await this.#travel(signal);
    return reply;
  }

  async #serve(call: Call): Promise<Reply> {
    const { systems, played } = this.#scene;
    const served = await systems.answer(call);
    const reply = served?.reply ?? madeUpReply(call);
    const deed = deedOf(call, reply, served, this.#part.delivery);
    const { flow, step, key } = call;
    played.calls.push({ flow, step, key, isChange: deed !== undefined || !!served?.isChanged, isMadeUp: !served });
    if (served?.caveat) played.caveats.add(served.caveat);
    if (deed) played.deeds.push(deed);
    this.#tell(call, deed ? "effect" : "call", wordsFor(call, reply, served));
    for (const event of served?.events ?? []) this.#part.onEcho(event);
    return reply;
  }

  #travel(signal: AbortSignal): Promise<void> {
    const factor = this.#random ? DELAY_SPREAD ** (2 * this.#random() - 1) : 1;
    return this.sleepUntil(this.now() + Math.round(USUAL_DELAY_MS * factor), signal);
  }

  #tell({ flow, step }: Site, kind: Moment["kind"], words: string): void {
    const at = { flow: flow.name, action: step.name };
    this.#scene.tell({ actor: this.#part.actor, kind, at, text: `"${step.name}" ${words}` });
  }
}

function wordsFor({ kind, step }: Call, { statusCode }: Reply, served: Served | undefined): string {
  if (statusCode >= 400) return `is refused with ${statusCode}`;
  if (kind === "poll" || kind === "callback") return "gets its answer";
  return served?.system === "ledger" ? "calls the ledger" : effectOf(step).words;
}
