// The interpreter's `World` for one run in a play: a network with delays and faults, in front of the simulated systems.
// It records each call, and decides which calls count as effects.
import { asName, type JsonObject, writeJson } from "../../../core/json.ts";
import type { VirtualClock } from "../../../core/virtual-clock.ts";
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { objectAt } from "../../../wdl/definitions/values.ts";
import type { ActionAnswer, ActionCall, ActionReply, ActionSite, World } from "../../../wdl/interpreter/index.ts";
import { randomFrom } from "../../../wdl/interpreter/world.ts";
import { madeUpReply } from "../../mock/mock.ts";
import type { WitnessStep } from "../result.ts";
import { reply, type SystemResponse, type TriggerEvent } from "../systems/calls.ts";
import type { SimulatedSystems } from "../systems/systems.ts";
import type { ActionFault, FlowEffect, FlowPlay, TriggerDelivery } from "./script.ts";

const DEFAULT_DELAY_MS = 40;
/** A random delay is up to this many times shorter or longer than the default, so runs can overtake each other. */
const DELAY_SPREAD = 8;
const REPLY_TIMEOUT_MS = 120_000;
const THROTTLED_CALLS = 2;
const IDEMPOTENCY_KEY = /(?:idempotency[-_]?key|repeatability-request-id)$/i;
/** The inputs that say what a call writes, as opposed to where it writes. */
const CONTENT_INPUT = /^(?:parameters\/)?(?:item|body|headers|entity|setColumns)(?:\/|$)/i;

/** What the runs of one play share. */
export interface PlayState {
  time: VirtualClock;
  systems: SimulatedSystems;
  faults: FaultInjector;
  played: FlowPlay;
  /**
   * The seed of the network's delays, which decide how runs interleave. Without a seed, all calls take equally long.
   */
  interleaving: string | undefined;
  /** Throws once the play has taken too many steps, or has been found to loop. */
  countStep(): void;
  record(step: Omit<WitnessStep, "atMs">): void;
}

interface PlayedRun {
  /** The run's name in a witness, as in "Run 2". */
  actor: string;
  seed: string;
  delivery: TriggerDelivery;
  /** Called for each trigger that a write of the run fires. */
  onEcho(event: TriggerEvent): void;
}

/** Thrown from a call that has taken effect, to kill the run before it sees the reply. */
export class InjectedCrash extends Error {
  override readonly name = "InjectedCrash";
}

export class RunWorld implements World {
  readonly seed: string;
  readonly #play: PlayState;
  readonly #run: PlayedRun;
  readonly #random: (() => number) | undefined;

  constructor(play: PlayState, run: PlayedRun) {
    this.seed = run.seed;
    this.#play = play;
    this.#run = run;
    this.#random = play.interleaving === undefined ? undefined : randomFrom(play.interleaving, run.actor);
  }

  now(): number {
    return this.#play.time.now();
  }

  sleepUntil(time: number, signal: AbortSignal): Promise<void> {
    return this.#play.time.sleepUntil(time, signal);
  }

  callbackUrl({ key }: ActionSite): string {
    return `https://callbacks.example/${encodeURIComponent(`${this.#run.actor}/${key}`)}`;
  }

  async before(): Promise<void> {
    this.#play.countStep();
  }

  async call(call: ActionCall, signal: AbortSignal): Promise<ActionAnswer> {
    const { faults } = this.#play;
    this.#play.countStep();
    await this.#networkDelay(signal);
    const refusal = faults.refusalOf(call);
    if (refusal) {
      this.#record(call, "fault", `is turned away with ${refusal.statusCode}`);
      return refusal;
    }
    const answer = await this.#serve(call);
    if (faults.shouldInject(call, "crash")) throw new InjectedCrash();
    if (faults.shouldInject(call, "timeout")) {
      await this.sleepUntil(this.now() + REPLY_TIMEOUT_MS, signal);
      this.#record(call, "fault", "times out, its reply lost");
      return { kind: "no-reply", message: "The request timed out." };
    }
    await this.#networkDelay(signal);
    return answer;
  }

  async #serve(call: ActionCall): Promise<ActionReply> {
    const { systems, played } = this.#play;
    const response = await systems.answer(call);
    const answer = response?.reply ?? madeUpReply(call);
    const effect = effectOfCall(call, answer, response, this.#run.delivery);
    const isChange = effect !== undefined || !!response?.isChanged;
    played.calls.push({ action: call.step, isChange, hasMadeUpReply: !response });
    if (response?.caveat) played.caveats.add(response.caveat);
    if (effect) played.effects.push(effect);
    this.#record(call, effect ? "effect" : "call", describeCall(call, answer, response));
    for (const event of response?.events ?? []) this.#run.onEcho(event);
    return answer;
  }

  #networkDelay(signal: AbortSignal): Promise<void> {
    const factor = this.#random ? DELAY_SPREAD ** (2 * this.#random() - 1) : 1;
    return this.sleepUntil(this.now() + Math.round(DEFAULT_DELAY_MS * factor), signal);
  }

  #record({ flow, step }: ActionCall, kind: WitnessStep["kind"], words: string): void {
    const at = { flow: flow.name, action: step.name };
    this.#play.record({ actor: this.#run.actor, kind, at, text: `"${step.name}" ${words}` });
  }
}

/** Decides which calls of a play get the fault that the play's script names. */
export class FaultInjector {
  readonly #fault: ActionFault | undefined;
  #matchedCalls = 0;

  constructor(fault: ActionFault | undefined) {
    this.#fault = fault;
  }

  /** The reply to a call that is to be turned away before it has any effect. */
  refusalOf(call: ActionCall): ActionReply | undefined {
    const body = { error: { message: "Try again later." } };
    if (this.shouldInject(call, "outage", Number.POSITIVE_INFINITY)) return reply(503, body);
    return this.shouldInject(call, "throttling", THROTTLED_CALLS)
      ? reply(429, body, { "Retry-After": "10" })
      : undefined;
  }

  /**
   * Whether to inject a fault of this kind into the call. Only the first `maxCalls` calls of the fault's action get it.
   */
  shouldInject({ step }: ActionCall, kind: ActionFault["kind"], maxCalls = 1): boolean {
    return this.#fault?.kind === kind && this.#fault.action === step && this.#matchedCalls++ < maxCalls;
  }
}

/** Undefined for a read, for a refused call, and for a call to the ledger, which only guards effects. */
function effectOfCall(
  { flow, step, key, kind, inputs }: ActionCall,
  { statusCode }: ActionReply,
  response: SystemResponse | undefined,
  { event, isStale = false }: TriggerDelivery,
): FlowEffect | undefined {
  const type = effectOf(step);
  if (kind === "poll" || kind === "callback" || type.kind === "none" || type.kind === "read") return undefined;
  if (statusCode >= 300 || response?.system === "ledger") return undefined;
  const target = writeJson(Object.entries(inputs).filter(([name]) => !CONTENT_INPUT.test(name)));
  const isRepeatable = type.kind === "repeatable";
  return {
    flow,
    action: step,
    key,
    event,
    isStale,
    type,
    target,
    isAddition: !isRepeatable || response?.change === "create",
    hasMadeUpReply: !response,
    content: writeJson(inputs),
    // Calls with the same `identity` count as one effect. A call that a simulated system answered (`response`) has no
    // idempotency key, even if one of its columns is named like one.
    identity: isRepeatable ? target : response ? undefined : idempotencyKeyIn(inputs),
  };
}

function idempotencyKeyIn(inputs: JsonObject): string | undefined {
  const fields = [inputs, objectAt(inputs, "headers"), objectAt(inputs, "request/headers")].flatMap(Object.entries);
  return asName(fields.find(([name]) => IDEMPOTENCY_KEY.test(name))?.[1]);
}

function describeCall(
  { kind, step }: ActionCall,
  { statusCode }: ActionReply,
  response: SystemResponse | undefined,
): string {
  if (statusCode >= 400) return `is refused with ${statusCode}`;
  if (kind === "poll" || kind === "callback") return "gets its answer";
  return response?.system === "ledger" ? "calls the ledger" : effectOf(step).words;
}
