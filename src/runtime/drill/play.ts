// One play of a route: the real intake and worker, on a store in memory, with a stand-in for the target or consumer.
import assert from "node:assert";
import { sleep } from "../../core/clock.ts";
import type { IncomingEvent } from "../../core/event.ts";
import type { Outcome } from "../../core/job.ts";
import type { Log } from "../../core/log.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery } from "../../core/target.ts";
import { Intake } from "../../engine/intake/intake.ts";
import { Callbacks } from "../../engine/worker/callbacks.ts";
import { PullService } from "../../engine/worker/pull.ts";
import type { WorkerRoute } from "../../engine/worker/route.ts";
import { Worker } from "../../engine/worker/worker.ts";
import type { WitnessStep } from "../../flows/drill/result.ts";
import { isIdempotent } from "../../integrations/shared/idempotent.ts";
import type { HistoryStore } from "../../store/history/index.ts";
import { openStoreInMemory } from "../../store/in-memory.ts";
import type { Store } from "../../store/store.ts";
import { randomFrom } from "../../wdl/interpreter/world.ts";
import { limitsOf } from "../wiring/routes.ts";
import { PlayClock } from "./clock.ts";
import type { DrilledRoute, DrilledSource } from "./settings.ts";
import {
  attemptOf,
  DELIVERY_HEADER,
  StandInConsumer,
  type StandInContext,
  StandInTarget,
  type TargetFault,
  type WorkAttempt,
} from "./stand-ins.ts";
import { watches } from "./variants.ts";

/** What all plays of one route with one of its sources share. */
export interface RouteSetup {
  routeName: string;
  route: DrilledRoute;
  sourceName: string;
  source: DrilledSource;
  seed: string;
  /** Whether the target's writes surely come back to this route as events. The service refuses such a route. */
  surelyLoops: boolean;
}

/** The events and the fault of one play. */
export interface RouteScript {
  /** What is played, as a sentence without its full stop. */
  story: string;
  arrivals: EventArrival[];
  fault?: TargetFault | undefined;
  /** The event that comes back to the route when the target does its work for the nth time, if any does. */
  echo?(nth: number): IncomingEvent | undefined;
}

export interface EventArrival {
  atMs: number;
  /**
   * Names the real-world change, as in "The event" or "Event 2". Repeats share a label, which should take effect once.
   */
  label: string;
  event: IncomingEvent;
  /** Set for an event that is not meant to take effect, since the target will refuse it. */
  isMeantToBeRejected?: true;
}

export interface RoutePlay {
  /** For each time that the target did the work, the label of the business event. */
  effects: string[];
  deliveries: (DeliveryEnd & { label: string })[];
  timeline: WitnessStep[];
}

/** How one delivery of an event ended. */
export interface DeliveryEnd {
  /**
   * - `completed`: the job ended well, as far as Onceflow knows.
   * - `same-id`, `same-key`: the event was taken for a repeat, by its id or by its route key.
   * - `held`: the route dropped the event on purpose, by a gate or in favour of a later event.
   * - `reported`: somebody knows that the work was not done: the sender was refused, or the job is a dead letter.
   * - `waiting`: the job had not ended when the play did.
   */
  kind: "completed" | "same-id" | "same-key" | "held" | "reported" | "waiting";
  /** The rest of a sentence about the delivery that starts with "It", such as "is filtered". */
  words: string;
  /** The service's own explanation, in whole sentences. */
  why?: string | null | undefined;
}

interface IntakeResult {
  /** The event's sequence number in the store, if it has one. */
  seq?: number;
  /** Set if the delivery ended before it had a job. */
  end?: DeliveryEnd | undefined;
}

const MAX_PULLED = 100;
const OPEN_STATES = ["queued", "waiting"] as const;
const RESTART_MS = 1_000;
const RESEND_MS = 1_000;
const ECHO_MS = 1_000;
const SILENT: Log = { info() {}, warn() {}, error() {} };

export function playRoute(setup: RouteSetup, script: RouteScript): Promise<RoutePlay> {
  return new RoutePlayer(setup, script).run();
}

class RoutePlayer {
  readonly #script: RouteScript;
  readonly #clock = new PlayClock();
  readonly #store: Store;
  readonly #route: WorkerRoute;
  readonly #callbacks: Callbacks;
  readonly #random: () => number;
  readonly #consumer: StandInConsumer | undefined;
  readonly #intake: Intake;
  readonly #deliveries: (IntakeResult & { label: string })[] = [];
  readonly #effects: string[] = [];
  /** The idempotency keys whose work the stand-in has done. */
  readonly #doneKeys = new Set<string>();
  readonly #timeline: WitnessStep[] = [];
  #failure: unknown;
  /** Aborted when the simulated process dies. */
  #killSwitch = new AbortController();
  #pull: PullService | undefined;

  constructor({ routeName, route, sourceName, source, seed }: RouteSetup, script: RouteScript) {
    const clock = this.#clock;
    this.#script = script;
    this.#store = openStoreInMemory(clock, () => clock.markBusy());
    this.#random = randomFrom(seed, routeName);

    const context: StandInContext = {
      target: route.target,
      fault: script.fault,
      clock,
      record: ({ nth }, kind, text) => this.#record(nth, kind, text),
      work: (attempt) => this.#work(attempt),
    };
    if (route.target.type === "pull") {
      this.#consumer = new StandInConsumer(context, {
        receive: () => this.#receive(),
        settle: (lockToken, verdict) => this.#ignoreRefusal(this.#pull?.settle(lockToken, { verdict })),
      });
    }
    const target = this.#consumer
      ? { idempotent: isIdempotent(route.target), lockMs: route.target.lock, linkMs: 0 }
      : new StandInTarget(context, (token) =>
          this.#ignoreRefusal(this.#callbacks.report(token, { status: "succeeded" })),
        );
    const lookup = route.lookup && {
      afterMs: route.lookup.after,
      ask: async (delivery: Delivery) => this.#lookUp(attemptOf(delivery)),
      async close() {},
    };

    this.#route = { name: routeName, target, lookup, ...limitsOf(route) };
    this.#callbacks = new Callbacks({ ...this.#commonOptions(), queue: this.#store.queue, publicUrl: "" });
    this.#intake = new Intake({
      source: sourceName,
      rules: { ...source, parks: watches(source) },
      routes: [[routeName, route]],
      queue: this.#store.queue,
      clock,
      log: SILENT,
    });
  }

  async run(): Promise<RoutePlay> {
    const startedAt = this.#clock.now();
    this.#startWorker();
    for (const arrival of this.#script.arrivals) this.#schedule(arrival);
    await this.#clock.run();
    if (this.#failure) throw this.#failure;

    const deliveries: RoutePlay["deliveries"] = [];
    for (const [index, { label, seq = 0, end }] of this.#deliveries.entries()) {
      if (end) {
        deliveries.push({ ...end, label });
        continue;
      }
      const { at = this.#clock.now(), ...ofJob } = await endOfJob(this.#store.history, seq);
      this.#record(index + 1, "end", `It ${ofJob.words}`, at - startedAt);
      deliveries.push({ ...ofJob, label });
    }
    this.#killSwitch.abort();
    await this.#store.close();
    return { effects: this.#effects, deliveries, timeline: this.#timeline.sort((a, b) => a.atMs - b.atMs) };
  }

  #commonOptions() {
    return { routes: [this.#route], log: SILENT, random: this.#random };
  }

  #startWorker(): void {
    const store = this.#store;
    const { queue } = store;
    const { pauses } = store.control;
    this.#killSwitch = new AbortController();
    const clock = this.#clock.forProcess(this.#killSwitch.signal);
    const worker = new Worker({
      ...this.#commonOptions(),
      queue,
      pauses,
      callbacks: this.#callbacks,
      hasPeers: false,
      clock,
    });
    this.#pull = new PullService({
      clock: this.#clock,
      ...this.#commonOptions(),
      worker,
      store,
      downloads: { issue: () => assert.fail("A sample has no file.") },
    });
    worker.start();
    // Simulates a crash. `stop` ends the claiming of jobs at once. Its other work waits on the dead process's timers,
    // which never fire, so the jobs in flight get no outcome.
    this.#killSwitch.signal.addEventListener("abort", () => void worker.stop(0));
  }

  #schedule({ atMs, label, event }: EventArrival): void {
    this.#clock.after(atMs, () => {
      this.#arrive(label, event).catch((error) => {
        this.#failure ??= error;
      });
    });
  }

  async #arrive(label: string, event: IncomingEvent): Promise<void> {
    const isRepeat = this.#deliveries.some((earlier) => earlier.label === label);
    const delivery = { label };
    const nth = this.#deliveries.push(delivery);
    this.#record(nth, "event", `${label} arrives${isRepeat ? " again" : ""}`);
    const result = await this.#send({ ...event, headers: { ...event.headers, [DELIVERY_HEADER]: String(nth) } });
    Object.assign(delivery, result);
    if (result.end) this.#record(nth, "end", `It ${result.end.words}`);
    await this.#consumer?.pullUntilIdle();
  }

  /** Like a real sender, tries again when intake says to wait. */
  async #send(event: IncomingEvent): Promise<IntakeResult> {
    try {
      const [receipt] = await this.#intake.acceptNumbered([event]);
      assert(receipt);
      const { seq, duplicate } = receipt;
      if (duplicate) return { seq, end: { kind: "same-id", words: "is dropped, since its id is known" } };
      return { seq, end: await endAtGates(this.#store.history, seq) };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const { retryAfterMs, problem } = error.details;
      if (retryAfterMs === undefined) return { end: { kind: "reported", words: "is refused", why: problem } };
      await sleep(this.#clock, Math.max(retryAfterMs, RESEND_MS));
      return this.#send(event);
    }
  }

  async #receive() {
    const { jobs } = this.#store.history;
    const open = await Promise.all(OPEN_STATES.map((state) => jobs.list({ state }, { limit: 1, order: "asc" })));
    if (open.every(({ items }) => items.length === 0)) return undefined;
    const messages = (await this.#pull?.receive(this.#route.name, MAX_PULLED)) ?? [];
    return Promise.all(
      messages.map(async (message) => {
        const job = await jobs.find(Number(message.jobId));
        return { message, nth: this.#deliveries.findIndex(({ seq }) => seq === job?.eventSeq) + 1 };
      }),
    );
  }

  /**
   * Ignores the problem with which the service refuses a late callback or settlement. A real sender could do no more.
   */
  async #ignoreRefusal(request: Promise<unknown> | undefined): Promise<void> {
    await request?.catch((error) => {
      if (!(error instanceof Problem)) this.#failure ??= error;
    });
  }

  /** Records the stand-in's work. An idempotent target is trusted to do it only once for each idempotency key. */
  #work({ nth, attempt, idempotencyKey }: WorkAttempt): void {
    if (this.#route.target.idempotent && this.#doneKeys.has(idempotencyKey)) {
      this.#record(nth, "call", `The target knows the key of attempt ${attempt}, and does nothing`);
      return;
    }
    this.#doneKeys.add(idempotencyKey);
    const label = this.#deliveries[nth - 1]?.label;
    assert(label);
    const effects = this.#effects.push(label);
    this.#record(nth, "effect", `The target does the work, at attempt ${attempt}`);

    const echo = this.#script.echo?.(effects);
    if (echo) this.#schedule({ atMs: ECHO_MS, label: `Echo ${effects}`, event: echo });
    if (effects === 1 && this.#script.fault?.kind === "crash") {
      this.#killSwitch.abort();
      this.#record(nth, "fault", "Onceflow is killed before it hears the answer, and starts again");
      this.#clock.after(RESTART_MS, () => this.#startWorker());
    }
  }

  #lookUp({ nth, idempotencyKey }: WorkAttempt): Outcome {
    const isDone = this.#doneKeys.has(idempotencyKey);
    const detail = `The lookup finds ${isDone ? "that the call took effect" : "no effect of the call"}`;
    this.#record(nth, "call", detail);
    return { kind: isDone ? "done" : "transient", detail };
  }

  #record(nth: number, kind: WitnessStep["kind"], text: string, atMs = this.#clock.elapsed()): void {
    this.#timeline.push({ atMs, actor: `Delivery ${nth}`, kind, text });
  }
}

/** Undefined unless a gate stopped the event before it had a job. */
async function endAtGates({ events }: HistoryStore, seq: number): Promise<DeliveryEnd | undefined> {
  const [stop] = await events.verdicts(seq);
  if (!stop) return undefined;
  if (stop.verdict === "duplicate") return { kind: "same-key", words: "is dropped, since its key is known" };
  return { kind: "held", words: "is filtered", why: stop.detail };
}

async function endOfJob({ jobs }: HistoryStore, seq: number): Promise<DeliveryEnd & { at?: number | undefined }> {
  const { items } = await jobs.list({ eventSeq: seq }, { limit: 1, order: "asc" });
  const { state, reason, detail, updatedAt: at } = items[0] ?? {};
  switch (state) {
    case "completed":
      return { kind: "completed", words: "is recorded as completed", at };
    case "superseded":
      return { kind: "held", words: "gives way to a later event", at };
    case "dead-lettered":
      return { kind: "reported", words: `is kept as a dead letter (${reason})`, why: detail, at };
    default:
      return { kind: "waiting", words: "is still waiting when the play ends" };
  }
}
