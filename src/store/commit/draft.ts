import { isDeepStrictEqual } from "node:util";
import type { EffectAction } from "../../core/effect.ts";
import { getOrMake } from "../../core/remembered.ts";
import { DraftEvents } from "./draft-events.ts";
import { DraftJobs } from "./draft-jobs.ts";
import { DraftRows, type TableChange } from "./draft-rows.ts";
import type { QueueCache, QueueHead, RouteThrottle } from "./known.ts";
import { LOOKUPS, type ReadRows } from "./lookups.ts";

/** By the store's clock. */
export interface CommitTime {
  now: number;
  /** When the commit began to wait for other writers. A lease that has run out since may have been waiting too. */
  asked: number;
}

/** All that a commit is to write. */
export interface CommitWrites {
  changes: TableChange[];
  lastEvent: number;
  lastJob: number;
}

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

/** The store as one commit sees it: what it has read, under what it has changed. The rules touch nothing else. */
export class Draft implements CommitTime {
  readonly now: number;
  readonly asked: number;
  readonly read: ReadRows;
  readonly rows: DraftRows;
  readonly events: DraftEvents;
  readonly jobs: DraftJobs;
  /** The latest entry that this commit has added to an effect's history, by its scope, key and owner. */
  readonly effectActions = new Map<string, EffectAction>();
  readonly #known: QueueCache;
  readonly #head: QueueHead;
  readonly #throttles = new Map<string, RouteThrottle>();

  constructor(read: ReadRows, known: QueueCache, { now, asked }: CommitTime) {
    this.now = now;
    this.asked = asked;
    this.read = read;
    this.rows = new DraftRows(read);
    this.events = new DraftEvents(read);
    this.jobs = new DraftJobs(read, known);
    this.#known = known;
    const head = known.head ?? readHead(read);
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
    return getOrMake(this.#throttles, route, () => this.#known.throttles.get(route) ?? readThrottle(this.read, route));
  }

  setThrottle(route: string, throttle: RouteThrottle): void {
    if (isDeepStrictEqual(throttle, this.throttle(route))) return;
    this.#throttles.set(route, throttle);
    this.rows.put("routes", { name: route, ...throttle });
  }

  /** Ends the draft. */
  writes(): CommitWrites {
    this.jobs.writeTo(this.rows);
    const { lastEvent, lastJob } = this.#head;
    return { changes: this.rows.changes(), lastEvent, lastJob };
  }

  /** Call it once the writes are committed, and the next draft starts from them. */
  committed(): void {
    this.#known.head = this.#head;
    for (const [route, throttle] of this.#throttles) this.#known.throttles.set(route, throttle);
    this.jobs.updateCache(this.#known);
  }
}

function readHead(read: ReadRows): QueueHead {
  const [head] = read(LOOKUPS.head);
  return {
    lastEvent: head?.last_event ?? 0,
    lastJob: head?.last_job ?? 0,
    leases: new Map(read(LOOKUPS.leases).map(({ holder, held_until }) => [holder, held_until])),
    closedNames: read(LOOKUPS.closedNames),
  };
}

function readThrottle(read: ReadRows, route: string): RouteThrottle {
  const [row] = read(LOOKUPS.route, route);
  if (!row) return UNTHROTTLED;
  const { name: _name, served_at: _servedAt, ...throttle } = row;
  return throttle;
}
