// Load, decide, write. No lock is held while the rules run: the write goes through only if nobody else has written
// since the load, and otherwise they run again. So a node that freezes at any point holds up no other.

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { backoffMs } from "../../core/backoff.ts";
import { type CommitTime, type CommitWrites, Draft } from "../commit/draft.ts";
import { QueueCache } from "../commit/draft-jobs.ts";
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
/** A turn doubles with each further race that is lost, up to the most. That is how long a frozen node can delay others. */
const RESERVATION = { firstMs: 100, maxMs: 2_000 };
/** The time of a commit is taken from the database's last answer, unless its next shows that to be this far off. */
const MAX_DRIFT_MS = 50;

/** A load waits for the writer that is at work, since what it would read before that would be out of date. */
const AWAIT_WRITER: PostgresStatement = {
  text: `select pg_advisory_lock_shared(${QUEUE_LOCK}), pg_advisory_unlock_shared(${QUEUE_LOCK})`,
};

/** A turn need not outlast a crash of the database. */
const WITHOUT_FLUSH = "set_config('synchronous_commit', 'off', true) is not null";

/** Taking the turn changes the revision, so that no write which was decided without knowing of it goes through. */
const RESERVE = `update queue_head set ${NEW_REVISION}, reserved_by = $1, reserved_until = ${NOW} + $2::bigint
  where (reserved_by = $1 or ${IS_UNRESERVED}) and ${WITHOUT_FLUSH}`;

/** A write ends the turn by itself. This is for a commit that has nothing to write. */
const END_RESERVATION = `update queue_head set reserved_until = null where reserved_by = $1 and ${WITHOUT_FLUSH}`;

/** Of each of the two generations. That is about 30,000 events with ids of the usual length, in 7MB. */
const MAX_CHARACTERS = 4_000_000;

type SendStatements = (statements: PostgresStatement[]) => Promise<TextRow | undefined>;

interface DecidedCommit {
  draft: Draft;
  answers: CommandAnswer[];
  writes: CommitWrites;
}

type RecentEvent = [seq: number, correlationId: string, digest: string | null, receivedAt: number];

/** One node's commits, one at a time. */
export class Committer {
  readonly #node = randomUUID();
  readonly #givenTime: (() => number) | undefined;
  readonly #arrays = new ArrayWriter();
  /** Whether settlements and claims, when they were last tried first, went by nothing but what is known. */
  #isCacheEnough = false;
  /** Whether the last commit that asked the database for rows found none, as it is with a stream of new events. */
  #expectsNoRows = false;
  #cache = new QueueCache();
  #recent = new RecentEvents();
  /** That which these two are true of. */
  #revision: number | undefined;
  /** What to add to `performance.now()` to have the database's time. */
  #timeOffset = Date.now() - performance.now();

  /** It goes by the database's time, unless it is given one. */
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
      // While other nodes are writing, what this one knows is out of date by its next commit.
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
    // What is known must be checked by a load or by a write.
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

  /** Says whether it was written. It is not if another writer came first, or if one of `unloaded` has rows. */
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

  /** Where a load is needed, this run only gathers lookups, and can leave out what will add none. */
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

  /** What is not loaded yet counts as having no rows. */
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

  /** The database read its clock between `sentAt` and now. An offset that fits this stays: a busy node reads answers late. */
  #syncTime(time: string | null | undefined, sentAt: number): void {
    const minOffset = Number(time) - performance.now();
    const maxOffset = Number(time) + 1 - sentAt;
    if (this.#timeOffset < minOffset || this.#timeOffset > maxOffset) this.#timeOffset = minOffset;
  }
}

/**
 * The ids that a node has lately stored. Most repeats come soon after their event, and then need no load. Like `Known`,
 * it is right only until something else writes to the queue.
 */
class RecentEvents {
  /** An entry is kept as JSON, since a name that was cut from a body would keep all of that in memory. */
  #newer = new Map<string, string>();
  #older = new Map<string, string>();
  #characters = 0;

  /** For changes that have been committed. */
  remember(changes: TableChange[]): void {
    for (const { table, rows } of changes) {
      if (table === "events") for (const row of rows) this.#add(row as RowOf<"events">);
    }
  }

  /** Answers what it can, and leaves the rest to `read`. */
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

/** A claim takes all that a route's limits allow, so other nodes need only hear of the routes that none was made on. */
function routesToAnnounce(draft: Draft, commands: StoreCommand[]): string[] {
  const claimed = commands.flatMap(({ verb, input }) =>
    verb === "claim" ? input.routes.map(({ route }) => route) : [],
  );
  return draft.jobs.changedRoutes().filter((route) => !claimed.includes(route));
}

function nameOf(eventId: string, source: string, idScope: string): string {
  return [eventId, source, idScope].join("\0");
}
