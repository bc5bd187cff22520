import { workOf } from "../scenario.mjs";
import { answerLookup, answerPoll, startRun } from "./flow.mjs";

/** The longest from the making of a call to its arrival when nothing is wrong. */
export const SEND_DELAY_MS = 3;

/** Longer than a worker keeps a claim before it calls. */
const LOOKUP_AFTER_MS = 3_000;

/** What a target can do with a call. A behaviour with no `outcome` never answers. */
const BEHAVIOURS = {
  succeeds: { takesEffect: true, outcome: "done" },
  "answers slowly": { takesEffect: true, outcome: "done", longestMs: 9_000 },
  refuses: { takesEffect: false, outcome: "permanent" },
  fails: { takesEffect: false, outcome: "transient" },
  "asks for a pause": { takesEffect: false, outcome: "transient", retryAfterMs: 2_000 },
  "resets before taking effect": { takesEffect: false, outcome: "unknown" },
  "resets after taking effect": { takesEffect: true, outcome: "unknown" },
  "hangs before taking effect": { takesEffect: false },
  "hangs after taking effect": { takesEffect: true },
};

const SWITCHED_OFF = { takesEffect: false, outcome: "transient", trouble: "switched-off" };

/** How a target of each health behaves. A dead or hanging one stays so when the faults stop. */
const HEALTHS = {
  healthy: () => "succeeds",
  flaky: (world) => (world.strikes("flaky target") ? world.random.pick(Object.keys(BEHAVIOURS)) : "succeeds"),
  dead: () => "fails",
  hanging: () => "hangs before taking effect",
};

/** One process's connection to the target of one route, including the network between them. */
export class SimulatedTarget {
  idempotent;
  callsBack;
  lookup;
  #world;
  #process;
  #route;
  #isClosed = false;
  /** For each call under way, the function that gives its caller the outcome. */
  #open = new Map();

  constructor(world, process, routeName) {
    this.#world = world;
    this.#process = process;
    this.#route = world.scenario.routes.find(({ name }) => name === routeName);
    this.idempotent = this.#route.idempotent;
    this.callsBack = this.#route.mode === "callback";
    if (this.#route.lookup) {
      const afterMs = this.#route.lookup.trustsNo ? LOOKUP_AFTER_MS : undefined;
      this.lookup = { afterMs, ask: (delivery) => this.#lookUp(delivery), async close() {} };
    }
  }

  async deliver({ trigger, lease, attempt, idempotencyKey, timeoutMs, callbackUrl }) {
    if (this.#isClosed) return { kind: "transient", detail: "The node is stopping." };
    const { history, random } = this.#world;
    const call = history.call({
      route: this.#route,
      eventId: trigger.payload.value.eventId,
      jobId: lease.jobId,
      attempt,
      idempotencyKey,
      process: this.#process,
    });

    // The call is still in the process, so a freeze can hold it back for longer than its lease.
    const cancelSending = this.#process.after(random.between(1, SEND_DELAY_MS), () => this.#arrive(call, callbackUrl));
    const cancelTimeout = this.#process.after(timeoutMs, () => this.#hangUp(call));
    return new Promise((resolve) => this.#open.set(call, resolve)).finally(() => {
      cancelSending();
      cancelTimeout();
    });
  }

  /** The URL to poll is the call's name. */
  poll(url) {
    const call = this.#world.history.calls.find(({ name }) => name === url);
    return this.#inquire("poll", url, () => answerPoll(this.#world, call));
  }

  ping() {
    const { clock, history, random } = this.#world;
    return new Promise((resolve) => {
      this.#process.after(random.between(1, 30), () => {
        const isDown = isDuring(this.#route.outage, clock.elapsed());
        history.count(`target: answers a ping that it is ${isDown ? "down" : "up"}`);
        resolve({ answer: String(isDown), isDown });
      });
    });
  }

  async close() {
    this.#isClosed = true;
    for (const call of this.#open.keys()) this.#hangUp(call);
  }

  #lookUp({ trigger }) {
    const work = workOf(this.#route, trigger.payload.value);
    return this.#inquire("lookup", work, () => answerLookup(this.#world, work, this.#route.lookup));
  }

  #inquire(question, about, answer) {
    const { history, random } = this.#world;
    return new Promise((resolve) => {
      this.#process.after(random.between(1, SEND_DELAY_MS), () => {
        const kind = answer();
        history.count(`target: answers a ${question} with "${kind}"`);
        history.note("target", `answers the ${question} of ${about}: ${kind}`);
        const outcome = { kind, detail: `The ${question} of ${about} gave ${kind}.`, retryAfterMs: 1_500 };
        this.#process.after(random.between(1, 30), () => resolve(outcome));
      });
    });
  }

  #arrive(call, callbackUrl) {
    const { clock, history, random } = this.#world;
    const { mode, switchedOff, outage } = this.#route;
    call.arrivedAt = clock.elapsed();
    call.metSwitchedOff = isDuring(switchedOff, call.arrivedAt);
    call.metOutage = isDuring(outage, call.arrivedAt);
    const behaviour = this.#behaviourFor(call);
    const { takesEffect, outcome, longestMs = 30, ...hints } = BEHAVIOURS[behaviour] ?? SWITCHED_OFF;
    call.tookEffect = takesEffect;
    history.count(`target: ${behaviour}`);
    history.note("target", `gets ${call.name} from ${call.process.name} (${call.work}) and ${behaviour}`);
    if (takesEffect && mode !== "reply") startRun(this.#world, call, callbackUrl);
    if (!outcome) return;

    const wait = mode === "poll" ? { for: "poll", url: call.name } : { for: "callback" };
    const reply = call.run && outcome === "done" ? { kind: "pending", wait, retryAfterMs: 1_000 } : { kind: outcome };
    clock.after(random.between(1, longestMs), () => {
      call.closedAt ??= clock.elapsed();
      this.#process.after(1, () => this.#tell(call, { ...hints, ...reply }));
    });
  }

  #behaviourFor({ metSwitchedOff, metOutage }) {
    if (metSwitchedOff) return "is switched off";
    if (metOutage) return this.#world.random.pick(["resets before taking effect", "resets after taking effect"]);
    return HEALTHS[this.#route.health](this.#world);
  }

  #hangUp(call) {
    call.closedAt ??= this.#process.elapsed();
    this.#tell(call, { kind: call.arrivedAt === undefined ? "transient" : "unknown" });
  }

  #tell(call, outcome) {
    const resolve = this.#open.get(call);
    if (!resolve) return;
    this.#open.delete(call);
    call.told = outcome.kind;
    this.#world.history.note(this.#process.name, `hears that ${call.name} is ${outcome.kind}`);
    resolve({ ...outcome, runId: call.name, detail: `The outcome of ${call.name} is ${outcome.kind}.` });
  }
}

function isDuring(period, at) {
  return period?.from <= at && at < period.until;
}
