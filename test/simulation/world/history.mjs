import { workOf } from "../scenario.mjs";

const CLAIMS = { call: "started", probe: "started as a probe", recover: "recovered", "follow-up": "followed up" };

/** What the parties saw happen. The invariants are judged by this and by the records. */
export class History {
  /** `{ at, event, receipt }` for each event that a sender was told is stored. */
  acknowledgements = [];
  /** The calls to targets and the jobs that consumers received, in the order in which they were made. */
  calls = [];
  /** `{ at, settlements, leases }` for each commit that took effect, whether or not its node heard so. */
  commits = [];
  /** `{ place, at, time }` by event, in the order of their first commits. `time` is the time of day. */
  stored = new Map();
  /** By the id of each discarded job, how many events had been stored by then. */
  discards = new Map();
  /** `{ jobId, route, attempt, isProbe, at, time }` for each start of an attempt. */
  claims = [];
  /** The names of the calls whose 202 reached the store. */
  takenOn = new Set();
  /** `{ route, from, until }`: from when the operator was told of a pause until they asked for its end. */
  pauses = [];
  /** What owners asked of the ledger and were told, in the order of the answers. See `owners.mjs`. */
  ledgerCalls = [];
  /** `{ at, action, filter }` for each decision that the operator asked for. */
  requests = [];
  /** `{ request, report }` for each answer that the operator got. */
  decisions = [];
  /** The ids of the jobs with an unknown outcome that the operator chose to send again. */
  resentJobIds = new Set();
  /** `{ kind, process, from, until }` for each fault of a process, or of all if `process` is undefined. */
  disturbances = [];
  /** The times at which nodes started. */
  starts = [];
  /** Errors that the real parts did not foresee. */
  surprises = [];

  trace = [];
  /** How often each fault and ending occurred, by name. */
  tally = new Map();

  #clock;
  #events;

  constructor(clock, events) {
    this.#clock = clock;
    this.#events = new Map(events.map((event) => [event.eventId, event]));
  }

  latestTimeBy(at) {
    return this.#clock.latestTimeBy(at);
  }

  /** Records a call. The caller fills in its fields as the call proceeds. */
  call({ eventId, ...given }) {
    const { route, jobId, attempt } = given;
    const event = this.#events.get(eventId);
    const call = {
      ...given,
      name: `call ${this.calls.length + 1}`,
      event,
      work: workOf(route, event),
      claim: this.claims.findLast((claim) => claim.jobId === jobId && claim.attempt === attempt),
      madeAt: this.#clock.elapsed(),
      arrivedAt: undefined,
      /** When the target answered, or the caller hung up. */
      closedAt: undefined,
      tookEffect: false,
      /** The kind of outcome that the caller was given. */
      told: undefined,
      /** When a poll, a callback or a lookup said that it took no effect. */
      deniedAt: undefined,
    };
    this.calls.push(call);
    return call;
  }

  note(who, what) {
    this.trace.push({ at: this.#clock.elapsed(), who, what });
  }

  count(name) {
    this.tally.set(name, (this.tally.get(name) ?? 0) + 1);
  }

  disturb(kind, process, forMs = 0) {
    const from = this.#clock.elapsed();
    this.disturbances.push({ kind, process, from, until: from + forMs });
    this.count(`fault: ${kind}`);
    this.note(process?.name ?? "world", `FAULT: ${kind}${forMs > 0 ? `, ${forMs} ms` : ""}`);
  }

  /** Each step is a command with its answer. */
  commit(process, steps) {
    const all = (name) => steps.filter(({ verb }) => verb === name);
    const settlements = all("settle").map(({ input, output }) => ({ ...input, result: output }));
    const events = all("accept").flatMap(({ input }) => input.events);
    const leases = all("claim").flatMap(({ output }) => output.flatMap(({ jobs }) => jobs));
    const moment = { at: this.#clock.elapsed(), time: this.#clock.now() };
    this.commits.push({ at: moment.at, settlements, leases });

    const note = (what) => this.note(process.name, `commits: ${what}`);
    for (const { jobId, outcome, next, result } of settlements) {
      if (result === "settled" && outcome.kind === "pending") this.takenOn.add(outcome.runId);
      this.count(`settlement: ${result}`);
      note(`job ${jobId} is to be ${next.state} (${result})`);
    }
    for (const { body } of events) {
      const { eventId } = JSON.parse(body);
      const event = this.#events.get(eventId);
      if (!this.stored.has(event)) this.stored.set(event, { ...moment, place: this.stored.size });
      note(`event ${eventId}`);
    }
    for (const { jobId, route, attempt, task } of leases) {
      if (task === "call" || task === "probe")
        this.claims.push({ ...moment, jobId, route, attempt, isProbe: task === "probe" });
      this.count(`claim: ${CLAIMS[task]}`);
      note(`job ${jobId} on ${route} is ${CLAIMS[task]}, attempt ${attempt}`);
    }
  }

  discard(jobId) {
    if (!this.discards.has(jobId)) this.discards.set(jobId, this.stored.size);
  }

  started() {
    this.starts.push(this.#clock.elapsed());
  }

  surprise(who, error) {
    this.surprises.push(error);
    this.note(who, `ERROR: ${error}`);
  }
}
