// A commit on PostgreSQL: load the rows, run the rules, write the changes. No lock is held while the rules run. The
// write succeeds only if nobody else has written since the load; otherwise the rules run again. So a node that freezes
// at any point holds up no other.

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { backoffMs } from "../../core/backoff.ts";
import { QueueCache } from "../commit/cache.ts";
import { type CommitTime, type CommitWrites, Draft } from "../commit/draft.ts";
import type { TableChange } from "../commit/draft-rows.ts";
import { type EarlierEvent, type EventIdKey, LOOKUPS, type ReadRows } from "../commit/lookups.ts";
import { type CommandAnswer, decide, type StoreCommand } from "../rules/index.ts";
import type { RowOf } from "../schema/index.ts";
import { ArrayWriter } from "./arrays.ts";
import type { PostgresStatement, TextRow } from "./driver.ts";
import {
  IS_UNRESERVED,
  LoadedRows,
  loadStatement,
  NEW_REVISION,
  NOW,
  type PendingLookups,
  QUEUE_LOCK,
  writeStatement,
} from "./statements.ts";

/** After this many lost races a node reserves the next write, so that a slow node or a large commit gets through. */
const LOSSES_BEFORE_RESERVING = 2;
/**
 * How long a reservation lasts. It doubles with each further race that is lost. A frozen node can delay the others for
 * that long.
 */
const RESERVATION = { firstMs: 100, maxMs: 2_000 };
/**
 * A commit's time is estimated from the database's last answer. It is corrected if the next answer shows it to be this
 * far off.
 */
const MAX_DRIFT_MS = 50;

/** Makes a load wait for any write under way, since rows read before that write would be out of date at once. */
const AWAIT_WRITER: PostgresStatement = {
  text: `select pg_advisory_lock_shared(${QUEUE_LOCK}), pg_advisory_unlock_shared(${QUEUE_LOCK})`,
};

/** A reservation need not survive a crash of the database, so its commit does not wait for the disk. */
const WITHOUT_FLUSH = "set_config('synchronous_commit', 'off', true) is not null";

/** Reserving changes the revision, so that a write which was decided before the reservation fails. */
const RESERVE = `update queue_head set ${NEW_REVISION}, reserved_by = $1, reserved_until = ${NOW} + $2::bigint
  where (reserved_by = $1 or ${IS_UNRESERVED}) and ${WITHOUT_FLUSH}`;

/** A write ends the reservation by itself. This statement is for a commit that has nothing to write. */
const END_RESERVATION = `update queue_head set reserved_until = null where reserved_by = $1 and ${WITHOUT_FLUSH}`;

/**
 * The size of each of the two maps in `RecentEvents`. That is about 30,000 events with ids of the usual length, in 7MB.
 */
const MAX_CHARACTERS = 4_000_000;

type SendStatements = (statements: PostgresStatement[]) => Promise<TextRow | undefined>;

interface DecidedCommit {
  draft: Draft;
  answers: CommandAnswer[];
  writes: CommitWrites;
}

type RecentEvent = [seq: number, correlationId: string, digest: string | null, receivedAt: number];

/** Makes one node's commits, one at a time. */
export class Committer {
  readonly #node = randomUUID();
  readonly #givenTime: (() => number) | undefined;
  readonly #arrays = new ArrayWriter();
  /** Whether settlements and claims needed no lookup beyond the cache, the last time that `#decideFirst` ran them. */
  #isCacheEnough = false;
  /** Whether the last commit that loaded rows found none, as happens in a stream of new events. */
  #expectsNoRows = false;
  #cache = new QueueCache();
  #recent = new RecentEvents();
  /** The revision of the queue for which `#cache` and `#recent` are valid. */
  #revision: number | undefined;
  /** What to add to `performance.now()` to have the database's time. */
  #timeOffset = Date.now() - performance.now();

  /** Commits use the database's time, unless `givenTime` is set. */
  constructor(givenTime: (() => number) | undefined) {
    this.#givenTime = givenTime;
  }

  async commit(send: SendStatements, commands: StoreCommand[]): Promise<CommandAnswer[]> {
    const askedAt = this.#now();
    const answers = this.#expectsNoRows && (await this.#tryWithoutLoad(send, commands, askedAt));
    if (answers) return answers;
    for (let losses = 0; ; ) {
      const reserves = losses >= LOSSES_BEFORE_RESERVING;
      if (reserves) {
        const reservedMs = backoffMs(RESERVATION, losses - LOSSES_BEFORE_RESERVING + 1);
        await send([{ text: RESERVE, values: [this.#node, String(reservedMs)] }]);
      }
      const result = await this.#try(send, commands, askedAt, reserves);
      // While other nodes are writing, the cache would be out of date by this node's next commit.
      if (losses > 0 || !Array.isArray(result)) this.#forget();
      if (Array.isArray(result)) return result;
      if (result === "lost") losses++;
      else await delay(1);
    }
  }

  /** Decides as if no lookup had rows, and has the write check that. So new events take one round trip, not two. */
  async #tryWithoutLoad(
    send: SendStatements,
    commands: StoreCommand[],
    now: number,
  ): Promise<CommandAnswer[] | undefined> {
    const loaded = new LoadedRows();
    const decided = this.#decide(commands, loaded, { now, askedAt: now });
    if (decided.writes.changes.length === 0) return undefined;
    this.#expectsNoRows = await this.#write(send, commands, decided, loaded.takePending());
    return this.#expectsNoRows ? decided.answers : undefined;
  }

  async #try(
    send: SendStatements,
    commands: StoreCommand[],
    askedAt: number,
    mayHaveReserved: boolean,
  ): Promise<CommandAnswer[] | "lost" | "reserved"> {
    const loaded = new LoadedRows();
    const commitTime: CommitTime = { now: this.#now(), askedAt };
    let loads = 0;
    let decided = this.#decideFirst(commands, loaded, commitTime);
    // A decision made from the cache alone must have its revision checked: by its write or, if it writes nothing, by a
    // load.
    while (!decided || loaded.pendingCount > 0 || (loads === 0 && decided.writes.changes.length === 0)) {
      const pending = loaded.takePending();
      const sentAt = performance.now();
      const [revision, time, isReservedByOther, ...found] =
        (await send([AWAIT_WRITER, loadStatement(this.#arrays, this.#node, pending)])) ?? [];
      this.#syncTime(time, sentAt);
      if (isReservedByOther === "t") return "reserved";
      if (Number(revision) !== (this.#revision ?? Number(revision))) {
        if (loads > 0) return "lost";
        this.#forget();
      }
      this.#revision = Number(revision);
      if (loads++ === 0 && Math.abs(this.#now() - commitTime.now) > MAX_DRIFT_MS) commitTime.now = this.#now();
      loaded.add(pending, found);
      decided = this.#decide(commands, loaded, commitTime);
      if (loaded.pendingCount > 0) this.#isCacheEnough = false;
    }
    if (loads > 0) this.#expectsNoRows = !loaded.hasRows;

    if (decided.writes.changes.length > 0) {
      return (await this.#write(send, commands, decided, [])) ? decided.answers : "lost";
    }
    if (mayHaveReserved) await send([{ text: END_RESERVATION, values: [this.#node] }]);
    decided.draft.committed();
    return decided.answers;
  }

  /**
   * Says whether the changes were written. They are not if another writer came first, or if a lookup in `unloaded` has
   * rows.
   */
  async #write(
    send: SendStatements,
    commands: StoreCommand[],
    { draft, writes }: DecidedCommit,
    unloaded: PendingLookups,
  ): Promise<boolean> {
    const read = { revision: this.#revision ?? -1, unloaded };
    const statement = writeStatement(this.#arrays, read, writes, routesToAnnounce(draft, commands));
    const sentAt = performance.now();
    const written = await send([statement]);
    if (!written) return false;
    this.#syncTime(written[0], sentAt);
    this.#revision = Number(written[1]);
    draft.committed();
    this.#recent.remember(writes.changes);
    return true;
  }

  /**
   * Runs the rules before any load. If they need rows, it only gathers their lookups and gives undefined. It then skips
   * settlements and claims if those needed no lookup last time.
   */
  #decideFirst(commands: StoreCommand[], loaded: LoadedRows, commitTime: CommitTime): DecidedCommit | undefined {
    const isFromWorker = ({ verb }: StoreCommand) => verb === "settle" || verb === "claim";
    const draft = new Draft(this.#recent.inFrontOf(loaded.read), this.#cache, commitTime);
    decide(
      draft,
      commands.filter((command) => !isFromWorker(command)),
    );
    const pendingBefore = loaded.pendingCount;
    if (pendingBefore === 0) return this.#decide(commands, loaded, commitTime);
    if (!this.#isCacheEnough) decide(draft, commands.filter(isFromWorker));
    this.#isCacheEnough = loaded.pendingCount === pendingBefore;
    return undefined;
  }

  /** Runs the rules. A lookup that is not loaded yet gives no rows. */
  #decide(commands: StoreCommand[], loaded: LoadedRows, { now, askedAt }: CommitTime): DecidedCommit {
    const draft = new Draft(this.#recent.inFrontOf(loaded.read), this.#cache, { now, askedAt: Math.min(askedAt, now) });
    return { draft, answers: decide(draft, commands), writes: draft.writes() };
  }

  #forget(): void {
    this.#cache = new QueueCache();
    this.#recent = new RecentEvents();
    this.#revision = undefined;
    this.#expectsNoRows = false;
    this.#isCacheEnough = false;
  }

  #now(): number {
    return this.#givenTime?.() ?? Math.floor(performance.now() + this.#timeOffset);
  }

  /**
   * The database read its clock between `sentAt` and now. The offset is changed only if it contradicts that, since a
   * busy node reads answers late.
   */
  #syncTime(time: string | null | undefined, sentAt: number): void {
    const minOffset = Number(time) - performance.now();
    const maxOffset = Number(time) + 1 - sentAt;
    if (this.#timeOffset < minOffset || this.#timeOffset > maxOffset) this.#timeOffset = minOffset;
  }
}

/**
 * The event ids that this node has lately stored. Most duplicates come soon after their event, and then need no load.
 * Like `QueueCache`, this is valid only until something else writes to the queue.
 */
class RecentEvents {
  /** Entries are kept as JSON, since a string that was sliced from a body would keep the whole body in memory. */
  #newer = new Map<string, string>();
  #older = new Map<string, string>();
  #characters = 0;

  /** Call it once the changes have been committed. */
  remember(changes: TableChange[]): void {
    for (const { table, rows } of changes) {
      if (table === "events") for (const row of rows) this.#add(row as RowOf<"events">);
    }
  }

  /** Wraps `read`, so that the lookup of a recent event's id is answered from memory. */
  inFrontOf(read: ReadRows): ReadRows {
    return ((lookup, ...key) => {
      const event = (lookup as unknown) === LOOKUPS.firstWithId && this.#first(...(key as unknown as EventIdKey));
      return event ? [event] : read(lookup, ...key);
    }) as ReadRows;
  }

  #first(eventId: string, source: string, idScope: string, since: number): EarlierEvent | undefined {
    const name = nameOf(eventId, source, idScope);
    const text = this.#newer.get(name) ?? this.#older.get(name);
    if (text === undefined) return undefined;
    const [seq, correlation_id, digest, receivedAt]: RecentEvent = JSON.parse(text);
    return receivedAt > since ? { seq, correlation_id, digest } : undefined;
  }

  #add(row: RowOf<"events">): void {
    if (row.duplicate_of !== null || row.by_content !== null) return;
    if (this.#characters >= MAX_CHARACTERS) [this.#newer, this.#older, this.#characters] = [new Map(), this.#newer, 0];
    const name = nameOf(row.event_id, row.source, row.id_scope);
    const text = JSON.stringify([row.seq, row.correlation_id, row.digest, row.received_at] satisfies RecentEvent);
    this.#newer.set(name, text);
    this.#characters += name.length + text.length;
  }
}

/**
 * The changed routes of which other nodes are notified. A claim takes all that a route's limits allow, so routes that
 * this commit claimed from are left out.
 */
function routesToAnnounce(draft: Draft, commands: StoreCommand[]): string[] {
  const claimed = commands.flatMap(({ verb, input }) =>
    verb === "claim" ? input.routes.map(({ route }) => route) : [],
  );
  return draft.jobs.changedRoutes().filter((route) => !claimed.includes(route));
}

function nameOf(eventId: string, source: string, idScope: string): string {
  return [eventId, source, idScope].join("\0");
}
