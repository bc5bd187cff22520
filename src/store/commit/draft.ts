import { isDeepStrictEqual } from "node:util";
import { getOrMake } from "../../core/collections.ts";
import type { EffectAction } from "../../core/ledger/effect.ts";
import type { EventToStore } from "../queue.ts";
import type { RowOf } from "../schema/index.ts";
import type { QueueCache, QueueHead, RouteThrottle } from "./cache.ts";
import { DraftJobs } from "./draft-jobs.ts";
import { DraftRows, type TableChange } from "./draft-rows.ts";
import { type EarlierEvent, type JobSummaryRow, QUERIES, type ReadRows } from "./queries.ts";

const UNTHROTTLED: RouteThrottle = {
  next_start_at: null,
  paused_at: null,
  paused_by: null,
  pause_reason: null,
  probe_at: null,
  held_until: null,
  budget_day: null,
  budget_used: null,
};

/** The times of one commit, by the store's clock. */
export interface CommitTime {
  now: number;
  /**
   * When the commit began to wait for other nodes' writes. A lease that ran out after this time is not treated as lost,
   * since its renewal may have been waiting too.
   */
  askedAt: number;
}

export interface CommitWrites {
  changes: TableChange[];
  lastEvent: number;
  lastJob: number;
}

/** An event of this commit that is no duplicate, with the jobs that it has made. */
export interface AddedEvent {
  row: RowOf<"events">;
  jobs: { id: number; route: string }[];
}

type EventName = Pick<EventToStore, "source" | "idScope" | "eventId">;

/**
 * The store as one commit sees it: the rows that it has read, overlaid with its changes. The rules touch nothing else.
 */
export class Draft implements CommitTime {
  readonly now: number;
  readonly askedAt: number;
  readonly read: ReadRows;
  readonly rows: DraftRows;
  readonly events: DraftEvents;
  readonly jobs: DraftJobs;
  /** The last action that this commit has added to the ledger's history, by the JSON of `[scope, key, owner]`. */
  readonly effectActions = new Map<string, EffectAction>();
  readonly #cache: QueueCache;
  readonly #head: QueueHead;
  readonly #throttles = new Map<string, RouteThrottle>();

  constructor(read: ReadRows, cache: QueueCache, { now, askedAt }: CommitTime) {
    this.now = now;
    this.askedAt = askedAt;
    this.read = read;
    this.rows = new DraftRows(read);
    this.events = new DraftEvents(read);
    this.jobs = new DraftJobs(read, cache);
    this.#cache = cache;
    const head = cache.head ?? readHead(read);
    this.#head = { ...head, leases: new Map(head.leases) };
  }

  get closedNames(): QueueHead["closedNames"] {
    return this.#head.closedNames;
  }

  get leases(): ReadonlyMap<string, number> {
    return this.#head.leases;
  }

  nextSeq(): number {
    return ++this.#head.lastEvent;
  }

  nextJobId(): number {
    return ++this.#head.lastJob;
  }

  setLease(holder: string, until: number): void {
    this.#head.leases.set(holder, until);
    this.rows.put("leases", { holder, held_until: until });
  }

  endLease(holder: string): void {
    this.#head.leases.delete(holder);
    this.rows.delete("leases", holder);
  }

  throttle(route: string): RouteThrottle {
    return getOrMake(this.#throttles, route, () => this.#cache.throttles.get(route) ?? readThrottle(this.read, route));
  }

  setThrottle(route: string, throttle: RouteThrottle): void {
    if (isDeepStrictEqual(throttle, this.throttle(route))) return;
    this.#throttles.set(route, throttle);
    this.rows.put("routes", { name: route, ...throttle });
  }

  /** All that is to be written. Call it once, after the last rule has run. */
  writes(): CommitWrites {
    this.jobs.writeTo(this.rows);
    const { lastEvent, lastJob } = this.#head;
    return { changes: this.rows.changes(), lastEvent, lastJob };
  }

  /** Call it once the writes are committed. It updates the cache, from which the next draft starts. */
  committed(): void {
    this.#cache.head = this.#head;
    for (const [route, throttle] of this.#throttles) this.#cache.throttles.set(route, throttle);
    this.jobs.updateCache(this.#cache);
  }
}

/**
 * Finds the events that a new event may repeat, among the stored ones and those of this commit. Only events received
 * after `since` count.
 */
class DraftEvents {
  readonly #read: ReadRows;
  readonly #byId = new Map<string, AddedEvent[]>();
  readonly #byContent = new Map<string, RowOf<"events">>();

  constructor(read: ReadRows) {
    this.#read = read;
  }

  add(event: EventName, row: RowOf<"events">): AddedEvent {
    const added = { row, jobs: [] };
    getOrMake(this.#byId, idOf(event), () => []).push(added);
    if (row.by_content !== null) {
      for (const eventId of [row.event_id, ""]) this.#byContent.set(`${row.source}\0${row.digest}\0${eventId}`, row);
    }
    return added;
  }

  /** The first event with this id. Later events that reuse the id are found by `withContent`. */
  first(event: EventName, since: number): EarlierEvent | undefined {
    const added = this.#added(event, since)[0]?.row;
    if (added?.by_content === null) return added;
    return this.#read(QUERIES.firstWithId, event.eventId, event.source, event.idScope, since)[0];
  }

  latest(event: EventName, since: number): EarlierEvent | undefined {
    const added = this.#added(event, since).at(-1)?.row;
    return added ?? this.#read(QUERIES.latestWithId, event.eventId, event.source, event.idScope, since)[0];
  }

  withContent(source: string, digest: string, since: number, eventId?: string): EarlierEvent | undefined {
    const added = this.#byContent.get(`${source}\0${digest}\0${eventId ?? ""}`);
    if (added) return added;
    if (eventId === undefined) return this.#read(QUERIES.withContent, digest, source, since)[0];
    return this.#read(QUERIES.withContentAndId, digest, source, since, eventId)[0];
  }

  /** The earlier event's body. Undefined if that is larger than `maxBytes`. */
  payloadOf(event: EarlierEvent, maxBytes: number): Pick<RowOf<"events">, "body" | "payload_gone"> | undefined {
    if (!("body" in event)) return this.#read(QUERIES.payload, event.seq, maxBytes)[0];
    const added = event as RowOf<"events">;
    return added.body.length <= maxBytes ? added : undefined;
  }

  /** The latest job that any event with this id has made on the route. */
  latestJob(event: EventName, route: string, since: number): { id: number; stored?: JobSummaryRow } | undefined {
    const isOnRoute = (job: { route: string }) => job.route === route;
    const added = this.#added(event, since).findLast(({ jobs }) => jobs.some(isOnRoute));
    if (added) return added.jobs.find(isOnRoute);
    const jobs = this.#read(QUERIES.jobsWithId, event.eventId, event.source, event.idScope, since).filter(isOnRoute);
    const stored = jobs.sort((a, b) => a.id - b.id).at(-1);
    return stored && { id: stored.id, stored };
  }

  #added(event: EventName, since: number): AddedEvent[] {
    const added = this.#byId.get(idOf(event)) ?? [];
    return (added[0]?.row.received_at ?? since) > since ? added : [];
  }
}

function readHead(read: ReadRows): QueueHead {
  const [head] = read(QUERIES.head);
  return {
    lastEvent: head?.last_event ?? 0,
    lastJob: head?.last_job ?? 0,
    leases: new Map(read(QUERIES.leases).map(({ holder, held_until }) => [holder, held_until])),
    closedNames: read(QUERIES.closedNames),
  };
}

function readThrottle(read: ReadRows, route: string): RouteThrottle {
  const [row] = read(QUERIES.route, route);
  if (!row) return UNTHROTTLED;
  const { name: _name, served_at: _servedAt, ...throttle } = row;
  return throttle;
}

function idOf({ source, idScope, eventId }: EventName): string {
  return `${source}\0${idScope}\0${eventId}`;
}
