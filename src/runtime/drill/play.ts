// One play: the real intake and worker of one route, on a store in memory, with a stand-in for its target or consumer.
import assert from "node:assert";
import { sleep } from "../../core/clock.ts";
import type { IncomingEvent } from "../../core/event.ts";
import type { Log } from "../../core/log.ts";
import { Problem } from "../../core/problem.ts";
import { Intake } from "../../engine/intake/intake.ts";
import { Callbacks } from "../../engine/worker/callbacks.ts";
import { Pull } from "../../engine/worker/pull.ts";
import type { WorkerRoute } from "../../engine/worker/route.ts";
import { Worker } from "../../engine/worker/worker.ts";
import type { Moment } from "../../flows/drill/result.ts";
import { openStoreInMemory } from "../../store/in-memory.ts";
import type { Store } from "../../store/store.ts";
import { randomFrom } from "../../wdl/interpreter/random.ts";
import { limitsOf } from "../parts/routes.ts";
import { PlayClock } from "./clock.ts";
import { Consumer } from "./consumer.ts";
import { type Fate, fateAtGates, fateOfJob, SAME_ID } from "./fate.ts";
import { type Attempt, DELIVERY_HEADER, type Fault, Receiver } from "./receiver.ts";
import { watches } from "./sample.ts";
import type { Route, Source } from "./settings.ts";
import { StandIn } from "./stand-in.ts";

export interface Stage {
  routeName: string;
  route: Route;
  sourceName: string;
  source: Source;
  seed: string;
  /** Whether the route's work surely comes back to it, which keeps the service from starting. */
  surelyLoops: boolean;
}

export interface Arrival {
  atMs: number;
  /** Names the business event, as in "The event" or "Event 2". Each is to take effect once. */
  label: string;
  event: IncomingEvent;
  /** Set for one that is not meant to take effect, since the target will refuse it. */
  isFlawed?: true;
}

export interface Script {
  /** What is played, as a sentence without its full stop. */
  story: string;
  arrivals: Arrival[];
  fault?: Fault;
  /** The event that the nth effect raises, if it raises one. */
  echo?(nth: number): IncomingEvent | undefined;
}

export interface Played {
  /** The label of each effect, in their order. */
  effects: string[];
  fates: (Fate & { label: string })[];
  steps: Moment[];
}

/** One delivery. It has a fate here if it ended before it had a job. */
interface Sent {
  label: string;
  seq?: number;
  fate?: Fate | undefined;
}

const MOST_PULLED = 100;
const LIVE_STATES = ["queued", "waiting"] as const;
const RESTART_MS = 1_000;
const RESEND_MS = 1_000;
const ECHO_MS = 1_000;
const SILENT: Log = { info() {}, warn() {}, error() {} };

export function play(stage: Stage, script: Script): Promise<Played> {
  return new Play(stage, script).run();
}

class Play {
  readonly #script: Script;
  readonly #clock = new PlayClock();
  readonly #store: Store;
  readonly #route: WorkerRoute;
  readonly #callbacks: Callbacks;
  readonly #random: () => number;
  readonly #consumer: Consumer | undefined;
  readonly #intake: Intake;
  readonly #deliveries: Sent[] = [];
  readonly #effects: string[] = [];
  readonly #steps: Moment[] = [];
  #failure: unknown;
  #life = new AbortController();
  #pull: Pull | undefined;

  constructor(stage: Stage, script: Script) {
    const { routeName, route, sourceName, source, seed } = stage;
    const clock = this.#clock;
    this.#script = script;
    this.#store = openStoreInMemory(clock, () => clock.hold());
    this.#random = randomFrom(seed, routeName);

    const receiver = new Receiver(route, {
      tell: ({ nth }, kind, text) => this.#tell(nth, kind, text),
      onEffect: (attempt) => this.#onEffect(attempt),
    });
    const shared = { receiver, fault: script.fault, clock };
    const { type, lock: lockMs } = route.target;
    const target =
      type === "pull"
        ? { idempotent: receiver.idempotent, lockMs, linkMs: 0 }
        : new StandIn(route.target, {
            ...shared,
            report: (token, report) => this.#report(this.#callbacks.report(token, report)),
          });
    if (type === "pull") {
      this.#consumer = new Consumer({
        ...shared,
        lockMs,
        receive: () => this.#receive(),
        settle: (lockToken, verdict) => this.#report(this.#pull?.settle(lockToken, { verdict })),
      });
    }
    this.#route = { name: routeName, target, lookup: receiver.lookup, ...limitsOf(route) };
    this.#callbacks = new Callbacks({ ...this.#shared(), queue: this.#store.queue, publicUrl: "" });
    this.#intake = new Intake({
      source: sourceName,
      rules: { ...source, parks: watches(source) },
      routes: [[routeName, route]],
      queue: this.#store.queue,
      clock,
      log: SILENT,
    });
  }

  async run(): Promise<Played> {
    const startedAt = this.#clock.now();
    this.#startWorker();
    for (const arrival of this.#script.arrivals) this.#schedule(arrival);
    await this.#clock.run();
    if (this.#failure) throw this.#failure;

    const fates: Played["fates"] = [];
    for (const [index, { label, seq = 0, fate: early }] of this.#deliveries.entries()) {
      const fate = early ? { ...early, at: undefined } : await fateOfJob(this.#store.history, seq);
      if (!early) this.#tell(index + 1, "end", `It ${fate.words}`, (fate.at ?? this.#clock.now()) - startedAt);
      fates.push({ ...fate, label });
    }
    this.#life.abort();
    await this.#store.close();
    return { effects: this.#effects, fates, steps: this.#steps.sort((a, b) => a.atMs - b.atMs) };
  }

  #shared() {
    return { routes: [this.#route], log: SILENT, random: this.#random };
  }

  #startWorker(): void {
    const store = this.#store;
    const { queue } = store;
    const { pauses } = store.control;
    this.#life = new AbortController();
    const clock = this.#clock.during(this.#life.signal);
    const worker = new Worker({ ...this.#shared(), queue, pauses, callbacks: this.#callbacks, hasPeers: false, clock });
    this.#pull = new Pull({
      clock: this.#clock,
      ...this.#shared(),
      worker,
      store,
      downloads: { issue: () => assert.fail("A sample has no file.") },
    });
    worker.start();
    // On a clock that has ended, a stop gets no further than to claim nothing more. It records nothing.
    this.#life.signal.addEventListener("abort", () => void worker.stop(0));
  }

  #schedule({ atMs, label, event }: Arrival): void {
    this.#clock.after(atMs, () => {
      this.#arrive(label, event).catch((error) => {
        this.#failure ??= error;
      });
    });
  }

  async #arrive(label: string, event: IncomingEvent): Promise<void> {
    const isRepeat = this.#deliveries.some((earlier) => earlier.label === label);
    const delivery: Sent = { label };
    const number = this.#deliveries.push(delivery);
    this.#tell(number, "event", `${label} arrives${isRepeat ? " again" : ""}`);
    const marked = { ...event, headers: { ...event.headers, [DELIVERY_HEADER]: String(number) } };
    Object.assign(delivery, await this.#send(marked));
    if (delivery.fate) this.#tell(number, "end", `It ${delivery.fate.words}`);
    await this.#consumer?.comeWhileThereIsWork();
  }

  /** As a sender does, who tries again when told to wait. */
  async #send(event: IncomingEvent): Promise<Omit<Sent, "label">> {
    try {
      const [receipt] = await this.#intake.acceptNumbered([event]);
      assert(receipt);
      return {
        seq: receipt.seq,
        fate: receipt.duplicate ? SAME_ID : await fateAtGates(this.#store.history, receipt.seq),
      };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const { retryAfterMs, problem } = error.details;
      if (retryAfterMs === undefined) return { fate: { kind: "kept", words: "is refused", why: problem } };
      await sleep(this.#clock, Math.max(retryAfterMs, RESEND_MS));
      return this.#send(event);
    }
  }

  async #receive() {
    const { jobs } = this.#store.history;
    const live = await Promise.all(LIVE_STATES.map((state) => jobs.list({ state }, { limit: 1, order: "asc" })));
    if (live.every(({ items }) => items.length === 0)) return undefined;

    const messages = (await this.#pull?.receive(this.#route.name, MOST_PULLED)) ?? [];
    return Promise.all(
      messages.map(async (message) => {
        const job = await jobs.find(Number(message.jobId));
        return { message, nth: this.#deliveries.findIndex(({ seq }) => seq === job?.eventSeq) + 1 };
      }),
    );
  }

  /** A report that comes too late is refused, and its sender can do nothing about that. */
  async #report(reporting: Promise<unknown> | undefined): Promise<void> {
    await reporting?.catch((error) => {
      if (!(error instanceof Problem)) this.#failure ??= error;
    });
  }

  #onEffect({ nth: number, attempt }: Attempt): void {
    const label = this.#deliveries[number - 1]?.label;
    assert(label);
    const nth = this.#effects.push(label);
    this.#tell(number, "effect", `The target does the work, at attempt ${attempt}`);

    const echo = this.#script.echo?.(nth);
    if (echo) this.#schedule({ atMs: ECHO_MS, label: `Echo ${nth}`, event: echo });
    if (nth === 1 && this.#script.fault?.kind === "crash") {
      this.#life.abort();
      this.#tell(number, "fault", "Onceflow is killed before it hears the answer, and starts again");
      this.#clock.after(RESTART_MS, () => this.#startWorker());
    }
  }

  #tell(delivery: number, kind: Moment["kind"], text: string, atMs = this.#clock.elapsed()): void {
    this.#steps.push({ atMs, actor: `Delivery ${delivery}`, kind, text });
  }
}
