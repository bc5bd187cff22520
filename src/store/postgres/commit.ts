// A commit on PostgreSQL: load the rows, run the rules, write the changes. No lock is held while the rules run. The
// write succeeds only if nobody else has written since the load; otherwise the rules run again. So a node that freezes
// at any point holds up no other.

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { backoffMs } from "../../core/backoff.ts";
import { QueueCache } from "../commit/cache.ts";
import { type CommitTime, type CommitWrites, Draft } from "../commit/draft.ts";
import type { TableChange } from "../commit/draft-rows.ts";
import { type EarlierEvent, type EventIdKey, QUERIES, type ReadRows } from "../commit/queries.ts";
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
  type PendingQueries,
  QUEUE_LOCK,
  writeStatement,
} from "./statements.ts";

/**
 * After other nodes have written first this many times, a commit reserves the next write, so that a slow node or a
 * large commit gets through.
 */
const LOSSES_BEFORE_RESERVING = 2;
/**
 * How long a reservation lasts, and so how long a frozen node can delay the others. It doubles each further time that
 * the commit has to start over.
 */
const RESERVATION = { firstMs: 100, maxMs: 2_000 };
/**
 * A commit's `now` is an estimate of the database's clock. It is corrected if the commit's first load shows it to be
 * this far off.
 */
const MAX_DRIFT_MS = 50;

/** Makes a load wait for any write under way, since rows read before that write would be out of date at once. */
const AWAIT_WRITER: PostgresStatement = {
  text: `select pg_advisory_lock_shared(${QUEUE_LOCK}), pg_advisory_unlock_shared(${QUEUE_LOCK})`,
};

/** A reservation need not survive a crash of the database, so its commit does not wait for the disk. */
const WITHOUT_FLUSH = "set_config('synchronous_commit', 'off', true) is not null";

/**
 * Reserving changes the revision, so that the write of any other node that loaded its rows before the reservation
 * fails.
 */
const RESERVE = `update queue_head set ${NEW_REVISION}, reserved_by = $1, reserved_until = ${NOW} + $2::bigint
  where (reserved_by = $1 or ${IS_UNRESERVED}) and ${WITHOUT_FLUSH}`;

/** A write ends the reservation by itself. This statement is for a commit that has nothing to write. */
const END_RESERVATION = `update queue_head set reserved_until = null where reserved_by = $1 and ${WITHOUT_FLUSH}`;

/**
 * The size of each of the two maps in `RecentEvents`. Together they hold about 30,000 events with ids of the usual
 * length, in 7MB.
 */
const MAX_RECENT_CHARACTERS = 4_000_000;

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
  readonly #readClock: (() => number) | undefined;
  readonly #arrays = new ArrayWriter();
  /**
   * Whether the cache had all that settlements and job claims needed, the last time that `#decideBeforeLoad` ran them.
   */
  #workerNeedsNoQuery = false;
  /** Whether the last commit's queries all found nothing, as happens in a stream of new events. */
  #expectsNoRows = false;
  #cache = new QueueCache();
  #recent = new RecentEvents();
  /** The revision of the queue for which `#cache` and `#recent` are valid. */
  #revision: number | undefined;
  /** What to add to `performance.now()` to have the database's time. */
  #timeOffset = Date.now() - performance.now();

  /** Commits use the database's time, unless `readClock` is given. */
  constructor(readClock: (() => number) | undefined) {
    this.#readClock = readClock;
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
      if (losses > 0 || !Array.isArray(result)) this.#dropCaches();
      if (Array.isArray(result)) return result;
      if (result === "lost") losses++;
      else await delay(1);
    }
  }

  /**
   * Runs the rules as if every query found nothing, and has the write check that. So new events take one round trip,
   * not two.
   */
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
    let decided = this.#decideBeforeLoad(commands, loaded, commitTime);
    // A result that came from the cache alone is right only if the queue's revision is unchanged. The write checks
    // that. If there is nothing to write, a load must.
    while (!decided || loaded.pendingCount > 0 || (loads === 0 && decided.writes.changes.length === 0)) {
      const pending = loaded.takePending();
      const sentAt = performance.now();
      const [revision, time, isReservedByOther, ...found] =
        (await send([AWAIT_WRITER, loadStatement(this.#arrays, this.#node, pending)])) ?? [];
      this.#syncTime(time, sentAt);
      if (isReservedByOther === "t") return "reserved";
      if (Number(revision) !== (this.#revision ?? Number(revision))) {
        if (loads > 0) return "lost";
        this.#dropCaches();
      }
      this.#revision = Number(revision);
      if (loads++ === 0 && Math.abs(this.#now() - commitTime.now) > MAX_DRIFT_MS) commitTime.now = this.#now();
      loaded.add(pending, found);
      decided = this.#decide(commands, loaded, commitTime);
      if (loaded.pendingCount > 0) this.#workerNeedsNoQuery = false;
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
   * Says whether the changes were written. They are not if another writer came first, or if a query in `unloaded`,
   * which the rules assumed to find nothing, finds a row.
   */
  async #write(
    send: SendStatements,
    commands: StoreCommand[],
    { draft, writes }: DecidedCommit,
    unloaded: PendingQueries,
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
   * Runs the rules on the cache alone. If they need rows, this only gathers their queries and gives undefined. To save
   * time, the gathering leaves out settlements and job claims if those needed no query last time.
   */
  #decideBeforeLoad(commands: StoreCommand[], loaded: LoadedRows, commitTime: CommitTime): DecidedCommit | undefined {
    const isFromWorker = ({ verb }: StoreCommand) => verb === "settle" || verb === "claim";
    const draft = new Draft(this.#recent.wrapReader(loaded.read), this.#cache, commitTime);
    decide(
      draft,
      commands.filter((command) => !isFromWorker(command)),
    );
    const pendingBefore = loaded.pendingCount;
    if (pendingBefore === 0) return this.#decide(commands, loaded, commitTime);
    if (!this.#workerNeedsNoQuery) decide(draft, commands.filter(isFromWorker));
    this.#workerNeedsNoQuery = loaded.pendingCount === pendingBefore;
    return undefined;
  }

  /** Runs the rules. A query that is not loaded yet gives no rows. */
  #decide(commands: StoreCommand[], loaded: LoadedRows, { now, askedAt }: CommitTime): DecidedCommit {
    const draft = new Draft(this.#recent.wrapReader(loaded.read), this.#cache, {
      now,
      askedAt: Math.min(askedAt, now),
    });
    return { draft, answers: decide(draft, commands), writes: draft.writes() };
  }

  #dropCaches(): void {
    this.#cache = new QueueCache();
    this.#recent = new RecentEvents();
    this.#revision = undefined;
    this.#expectsNoRows = false;
    this.#workerNeedsNoQuery = false;
  }

  #now(): number {
    return this.#readClock?.() ?? Math.floor(performance.now() + this.#timeOffset);
  }

  /**
   * Corrects `#timeOffset` from the `time` in an answer, which the database read between `sentAt` and now. An offset
   * that fits that span is kept, since a busy node reads answers late and would make the offset worse.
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
  /**
   * When `#newer` is full, it replaces `#older`. Entries are JSON, since a string that was sliced from a body would
   * keep the whole body in memory.
   */
  #newer = new Map<string, string>();
  #older = new Map<string, string>();
  #characters = 0;

  /** Call it once the changes have been committed. */
  remember(changes: TableChange[]): void {
    for (const { table, rows } of changes) {
      if (table === "events") for (const row of rows) this.#add(row as RowOf<"events">);
    }
  }

  /** Wraps `read`, so that a query for a recent event's id is answered from memory. */
  wrapReader(read: ReadRows): ReadRows {
    return ((query, ...key) => {
      const event = (query as unknown) === QUERIES.firstWithId && this.#first(...(key as unknown as EventIdKey));
      return event ? [event] : read(query, ...key);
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
    if (this.#characters >= MAX_RECENT_CHARACTERS)
      [this.#newer, this.#older, this.#characters] = [new Map(), this.#newer, 0];
    const name = nameOf(row.event_id, row.source, row.id_scope);
    const text = JSON.stringify([row.seq, row.correlation_id, row.digest, row.received_at] satisfies RecentEvent);
    this.#newer.set(name, text);
    this.#characters += name.length + text.length;
  }
}

/**
 * The routes on which other nodes are told to look for jobs. A job claim takes all that a route's limits allow, so
 * routes that this commit claimed from are left out.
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
