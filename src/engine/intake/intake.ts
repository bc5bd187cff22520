import assert from "node:assert";
import type { IncomingEvent, Receipt } from "../../core/event.ts";
import type { Log } from "../../core/log.ts";
import type { Fate, Observer } from "../../core/observer.ts";
import { TimeSlice } from "../../core/time-slice.ts";
import {
  type Acceptance,
  type NewEvent,
  type Progress,
  type Queue,
  ROWS_PER_COMMIT,
  rowsOf,
} from "../../store/queue.ts";
import { Backpressure } from "./backpressure.ts";
import { dependsOnOrder, RequestOrder } from "./line.ts";
import { EventBuilder, type SourceWithRoutes } from "./prepare.ts";

export interface IntakeOptions extends SourceWithRoutes {
  queue: Queue;
  /** Throws a problem while the store should be given no more events. */
  checkRoom?: (() => void) | undefined;
  waitsForRoom?: boolean | undefined;
  log: Log;
  observer?: Observer | undefined;
}

/** Takes one source's events from its hands to the commit. */
export class Intake {
  readonly #options: IntakeOptions;
  readonly #backpressure: Backpressure;
  /** Unless no route depends on the order of events. */
  readonly #line: RequestOrder | undefined;

  constructor(options: IntakeOptions) {
    const { rules, routes, queue, clock, waitsForRoom } = options;
    const maxBacklogs = new Map(routes.map(([name, route]) => [name, route.maxBacklog]));
    this.#options = options;
    this.#backpressure = new Backpressure({ rate: rules.rate, maxBacklogs, waitsForRoom, queue, clock });
    this.#line = routes.some(([, route]) => dependsOnOrder(route)) ? new RequestOrder() : undefined;
  }

  /** Throws the problem that asks senders to wait, if there is one. */
  checkRoom(): void {
    this.#options.checkRoom?.();
    this.#backpressure.checkRoom();
  }

  /** Resolves once all of the events are durable. If it rejects, the sender must not be acknowledged. */
  accept(incoming: IncomingEvent[], progress?: Progress): Promise<Receipt[]> {
    return this.#commit(incoming, (receipt) => receipt, progress);
  }

  /** Also gives each event's number in the store, which is not for senders to know. */
  acceptNumbered(incoming: IncomingEvent[]): Promise<(Receipt & { seq: number })[]> {
    return this.#commit(incoming, (receipt, seq) => ({ ...receipt, seq }));
  }

  async #commit<Told>(
    incoming: IncomingEvent[],
    tell: (receipt: Receipt, seq: number) => Told,
    progress?: Progress,
  ): Promise<Told[]> {
    if (incoming.length > 0) this.#options.checkRoom?.();
    else if (!progress) return [];
    const giveBack = this.#backpressure.reserve(incoming);
    try {
      const { events, committed } = await this.#handOver(incoming, progress);
      const acceptances = await committed;
      const slice = new TimeSlice(this.#options.clock);
      const told: Told[] = [];
      for (const event of events) {
        if (slice.isOver) await slice.next();
        const acceptance = acceptances[told.length];
        assert(acceptance);
        told.push(tell(this.#report(event, acceptance, incoming[told.length]?.sender), acceptance.seq));
      }
      return told;
    } finally {
      giveBack();
    }
  }

  /** Prepares the events and gives them to the store. One event on one route is the longest step without a pause. */
  async #handOver(incoming: IncomingEvent[], progress: Progress | undefined) {
    const { routes, queue, clock } = this.#options;
    const slice = new TimeSlice(clock);
    const place = this.#line?.add();
    try {
      const preparations: EventBuilder[] = [];
      for (const event of incoming) {
        if (slice.isOver) await slice.rest();
        preparations.push(new EventBuilder(event, this.#options));
      }
      const events = preparations.map(({ event }) => event);
      if (place) this.#line?.setSubjects(place, new Set(events.map(({ subject }) => subject)));
      for (const preparation of preparations) {
        for (const [route, rules] of routes) {
          if (slice.isOver) await slice.rest();
          preparation.addRoute(route, rules);
        }
      }
      while (place && this.#line?.mustWait(place)) await this.#line.changed();
      this.#backpressure.admit(events);
      // A source's progress speaks of all its events, so those stay together.
      const portions = progress ? [events] : splitForCommits(events);
      const committed = portions.length === 1 ? queue.accept(events, progress) : await acceptOneByOne(queue, portions);
      return { events, committed };
    } finally {
      if (place) this.#line?.remove(place);
    }
  }

  #report(event: NewEvent, { firstCorrelationId, fates }: Acceptance, sender: string | undefined): Receipt {
    const { log, observer } = this.#options;
    const { source, eventId, type, subject, occurredAt } = event;
    const duplicate = firstCorrelationId !== null;
    const correlationId = firstCorrelationId ?? event.correlationId;
    log.info(
      { source, eventId, correlationId, type, subject, sender },
      duplicate ? "event is a duplicate" : "event accepted",
    );
    observer?.eventStored(source, { duplicate, occurredAt });
    if (!duplicate) {
      for (const { route } of event.filtered) this.#reportFate(event, route, "filtered", null);
      for (const [index, { route, defect }] of event.jobs.entries())
        this.#reportFate(event, route, fates[index] ?? "queued", defect);
    }
    return { eventId, correlationId, duplicate };
  }

  #reportFate(event: NewEvent, route: string, fate: Fate, defect: string | null): void {
    const { log, observer } = this.#options;
    observer?.eventJudged(route, fate);
    if (fate === "queued") return;
    const { eventId, correlationId, type, subject } = event;
    const fields = { route, eventId, correlationId, type, subject };
    if (fate === "filtered") log.info(fields, "event filtered");
    else if (fate === "duplicate") log.info(fields, "key is a duplicate");
    else log.warn({ ...fields, reason: fate, detail: defect ?? undefined }, "job dead-lettered");
  }
}

/** A batch that meets many routes can be too much for one commit. */
function splitForCommits(events: NewEvent[]): NewEvent[][] {
  const portions: NewEvent[][] = [];
  let rows = ROWS_PER_COMMIT;
  for (const event of events) {
    if (rows >= ROWS_PER_COMMIT) {
      portions.push([]);
      rows = 0;
    }
    portions.at(-1)?.push(event);
    rows += rowsOf(event);
  }
  return portions;
}

/** Other senders get through between the portions. */
async function acceptOneByOne(queue: Queue, portions: NewEvent[][]): Promise<Acceptance[]> {
  const acceptances: Acceptance[][] = [];
  for (const portion of portions) acceptances.push(await queue.accept(portion));
  return acceptances.flat();
}
