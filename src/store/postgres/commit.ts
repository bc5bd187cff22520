// Load, decide, write. No lock is held while the rules run: the write goes through only if nobody else has written
// since the load, and otherwise they run again. So a node that freezes at any point holds up no other.

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type CommitTime, type CommitWrites, Draft } from "../commit/draft.ts";
import { QueueCache } from "../commit/known.ts";
import { type CommandAnswer, decide, type StoreCommand } from "../rules/index.ts";
import { ArrayWriter } from "./arrays.ts";
import { LoadedRows, type PendingLookups } from "./loaded.ts";
import { RecentEvents } from "./recent-events.ts";
import type { PostgresStatement, TextRow } from "./round-trip.ts";
import { IS_UNRESERVED, loadStatement, NEW_REVISION, NOW, QUEUE_LOCK, writeStatement } from "./statements.ts";

export type SendStatements = (statements: PostgresStatement[]) => Promise<TextRow | undefined>;

/** After this many lost races a node reserves the next write, so that a slow node or a large commit gets through. */
const LOSSES_BEFORE_RESERVING = 2;
/** A turn doubles with each further race that is lost, up to the most. That is how long a frozen node can delay others. */
const RESERVATION = { first: 100, most: 2_000 };
/** The time of a commit is taken from the database's last answer, unless its next shows that to be this far off. */
const MAX_DRIFT_MS = 50;

/** A load waits for the writer that is at work, since what it would read before that would be out of date. */
const AWAIT_WRITER: PostgresStatement = {
  text: `select pg_advisory_lock_shared(${QUEUE_LOCK}), pg_advisory_unlock_shared(${QUEUE_LOCK})`,
};

/** A turn need not outlast a crash of the database. */
const WITHOUT_FLUSH = "set_config('synchronous_commit', 'off', true) is not null";

/** Taking the turn changes the revision, so that no write which was decided without knowing of it goes through. */
const RESERVE = `update queue_head set ${NEW_REVISION}, turn_of = $1, turn_until = ${NOW} + $2::bigint
  where (turn_of = $1 or ${IS_UNRESERVED}) and ${WITHOUT_FLUSH}`;

/** A write ends the turn by itself. This is for a commit that has nothing to write. */
const END_RESERVATION = `update queue_head set turn_until = null where turn_of = $1 and ${WITHOUT_FLUSH}`;

interface DecidedCommit {
  draft: Draft;
  answers: CommandAnswer[];
  writes: CommitWrites;
}

/** One node's commits, one at a time. */
export class Committer {
  readonly #node = randomUUID();
  readonly #givenTime: (() => number) | undefined;
  readonly #arrays = new ArrayWriter();
  /** Whether settlements and claims, when they were last tried first, went by nothing but what is known. */
  #isKnownEnough = false;
  /** Whether the last commit that asked the database for rows found none, as it is with a stream of new events. */
  #expectsNoRows = false;
  #known = new QueueCache();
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
    const asked = this.#now();
    const answers = this.#expectsNoRows && (await this.#tryWithoutLoad(send, commands, asked));
    if (answers) return answers;
    for (let losses = 0; ; ) {
      const wantsTurn = losses >= LOSSES_BEFORE_RESERVING;
      if (wantsTurn) {
        const turnMs = Math.min(RESERVATION.first * 2 ** (losses - LOSSES_BEFORE_RESERVING), RESERVATION.most);
        await send([{ text: RESERVE, values: [this.#node, String(turnMs)] }]);
      }
      const result = await this.#try(send, commands, asked, wantsTurn);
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
    const decided = this.#decide(commands, loaded, { now, asked: now });
    if (decided.writes.changes.length === 0) return undefined;
    this.#expectsNoRows = await this.#write(send, commands, decided, loaded.takePending());
    return this.#expectsNoRows ? decided.answers : undefined;
  }

  async #try(
    send: SendStatements,
    commands: StoreCommand[],
    asked: number,
    mayHaveTurn: boolean,
  ): Promise<CommandAnswer[] | "lost" | "not our turn"> {
    const loaded = new LoadedRows();
    const moment: CommitTime = { now: this.#now(), asked };
    let loads = 0;
    let decided = this.#decideFirst(commands, loaded, moment);
    // What is known must be checked by a load or by a write.
    while (!decided || loaded.pendingCount > 0 || (loads === 0 && decided.writes.changes.length === 0)) {
      const wanted = loaded.takePending();
      const sentAt = performance.now();
      const [revision, time, isOthersTurn, ...found] =
        (await send([AWAIT_WRITER, loadStatement(this.#arrays, this.#node, wanted)])) ?? [];
      this.#learnTime(time, sentAt);
      if (isOthersTurn === "t") return "not our turn";
      if (Number(revision) !== (this.#revision ?? Number(revision))) {
        if (loads > 0) return "lost";
        this.#forget();
      }
      this.#revision = Number(revision);
      if (loads++ === 0 && Math.abs(this.#now() - moment.now) > MAX_DRIFT_MS) moment.now = this.#now();
      loaded.add(wanted, found);
      decided = this.#decide(commands, loaded, moment);
      if (loaded.pendingCount > 0) this.#isKnownEnough = false;
    }
    if (loads > 0) this.#expectsNoRows = !loaded.hasRows;

    if (decided.writes.changes.length > 0) {
      return (await this.#write(send, commands, decided, [])) ? decided.answers : "lost";
    }
    if (mayHaveTurn) await send([{ text: END_RESERVATION, values: [this.#node] }]);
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
    this.#learnTime(written[0], sentAt);
    this.#revision = Number(written[1]);
    draft.committed();
    this.#recent.remember(writes.changes);
    return true;
  }

  /** Where a load is needed, this run only gathers lookups, and can leave out what will add none. */
  #decideFirst(commands: StoreCommand[], loaded: LoadedRows, moment: CommitTime): DecidedCommit | undefined {
    const isWorkers = ({ verb }: StoreCommand) => verb === "settle" || verb === "claim";
    const draft = new Draft(this.#recent.inFrontOf(loaded.read), this.#known, moment);
    decide(
      draft,
      commands.filter((command) => !isWorkers(command)),
    );
    const lacking = loaded.pendingCount;
    if (lacking === 0) return this.#decide(commands, loaded, moment);
    if (!this.#isKnownEnough) decide(draft, commands.filter(isWorkers));
    this.#isKnownEnough = loaded.pendingCount === lacking;
    return undefined;
  }

  /** What is not loaded yet counts as having no rows. */
  #decide(commands: StoreCommand[], loaded: LoadedRows, { now, asked }: CommitTime): DecidedCommit {
    const draft = new Draft(this.#recent.inFrontOf(loaded.read), this.#known, { now, asked: Math.min(asked, now) });
    return { draft, answers: decide(draft, commands), writes: draft.writes() };
  }

  #forget(): void {
    this.#known = new QueueCache();
    this.#recent = new RecentEvents();
    this.#revision = undefined;
    this.#expectsNoRows = false;
    this.#isKnownEnough = false;
  }

  #now(): number {
    return this.#givenTime?.() ?? Math.floor(performance.now() + this.#timeOffset);
  }

  /** The database read its clock between `sentAt` and now. An offset that fits this stays: a busy node reads answers late. */
  #learnTime(time: string | null | undefined, sentAt: number): void {
    const least = Number(time) - performance.now();
    const most = Number(time) + 1 - sentAt;
    if (this.#timeOffset < least || this.#timeOffset > most) this.#timeOffset = least;
  }
}

/** A claim takes all that a route's limits allow, so other nodes need only hear of the routes that none was made on. */
function routesToAnnounce(draft: Draft, commands: StoreCommand[]): string[] {
  const claimed = commands.flatMap(({ verb, input }) =>
    verb === "claim" ? input.routes.map(({ route }) => route) : [],
  );
  return draft.jobs.changedRoutes().filter((route) => !claimed.includes(route));
}
