// Load, decide, write. No lock is held while the rules run: the write goes through only if nobody else has written
// since the load, and otherwise they run again. So a node that freezes at any point holds up no other.

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Draft, type Moment, type Writes } from "../commit/draft.ts";
import { Known } from "../commit/known.ts";
import { type Answer, type Command, decide } from "../rules/index.ts";
import { ArrayWriter } from "./arrays.ts";
import { Loaded, type Wanted } from "./loaded.ts";
import { RecentEvents } from "./recent-events.ts";
import type { Statement, TextRow } from "./round-trip.ts";
import { IS_NOBODYS_TURN, loadStatement, NEW_REVISION, NOW, QUEUE_LOCK, writeStatement } from "./statements.ts";

export type Send = (statements: Statement[]) => Promise<TextRow | undefined>;

/** After this many lost races a node reserves the next write, so that a slow node or a large commit gets through. */
const LOSSES_BEFORE_TURN = 2;
/** A turn doubles with each further race that is lost, up to the most. That is how long a frozen node can delay others. */
const TURN_MS = { first: 100, most: 2_000 };
/** The time of a commit is taken from the database's last answer, unless its next shows that to be this far off. */
const MOST_DRIFT_MS = 50;

/** A load waits for the writer that is at work, since what it would read before that would be out of date. */
const AWAIT_WRITER: Statement = {
  text: `select pg_advisory_lock_shared(${QUEUE_LOCK}), pg_advisory_unlock_shared(${QUEUE_LOCK})`,
};

/** A turn need not outlast a crash of the database. */
const WITHOUT_FLUSH = "set_config('synchronous_commit', 'off', true) is not null";

/** Taking the turn changes the revision, so that no write which was decided without knowing of it goes through. */
const TAKE_TURN = `update queue_head set ${NEW_REVISION}, turn_of = $1, turn_until = ${NOW} + $2::bigint
  where (turn_of = $1 or ${IS_NOBODYS_TURN}) and ${WITHOUT_FLUSH}`;

/** A write ends the turn by itself. This is for a commit that has nothing to write. */
const END_TURN = `update queue_head set turn_until = null where turn_of = $1 and ${WITHOUT_FLUSH}`;

interface Decided {
  draft: Draft;
  answers: Answer[];
  writes: Writes;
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
  #known = new Known();
  #recent = new RecentEvents();
  /** That which these two are true of. */
  #revision: number | undefined;
  /** What to add to `performance.now()` to have the database's time. */
  #timeOffset = Date.now() - performance.now();

  /** It goes by the database's time, unless it is given one. */
  constructor(givenTime: (() => number) | undefined) {
    this.#givenTime = givenTime;
  }

  async commit(send: Send, commands: Command[]): Promise<Answer[]> {
    const asked = this.#now();
    const answers = this.#expectsNoRows && (await this.#tryWithoutLoad(send, commands, asked));
    if (answers) return answers;
    for (let losses = 0; ; ) {
      const wantsTurn = losses >= LOSSES_BEFORE_TURN;
      if (wantsTurn) {
        const turnMs = Math.min(TURN_MS.first * 2 ** (losses - LOSSES_BEFORE_TURN), TURN_MS.most);
        await send([{ text: TAKE_TURN, values: [this.#node, String(turnMs)] }]);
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
  async #tryWithoutLoad(send: Send, commands: Command[], now: number): Promise<Answer[] | undefined> {
    const loaded = new Loaded();
    const decided = this.#decide(commands, loaded, { now, asked: now });
    if (decided.writes.changes.length === 0) return undefined;
    this.#expectsNoRows = await this.#write(send, commands, decided, loaded.takeWanted());
    return this.#expectsNoRows ? decided.answers : undefined;
  }

  async #try(
    send: Send,
    commands: Command[],
    asked: number,
    mayHaveTurn: boolean,
  ): Promise<Answer[] | "lost" | "not our turn"> {
    const loaded = new Loaded();
    const moment: Moment = { now: this.#now(), asked };
    let loads = 0;
    let decided = this.#decideFirst(commands, loaded, moment);
    // What is known must be checked by a load or by a write.
    while (!decided || loaded.lacking > 0 || (loads === 0 && decided.writes.changes.length === 0)) {
      const wanted = loaded.takeWanted();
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
      if (loads++ === 0 && Math.abs(this.#now() - moment.now) > MOST_DRIFT_MS) moment.now = this.#now();
      loaded.add(wanted, found);
      decided = this.#decide(commands, loaded, moment);
      if (loaded.lacking > 0) this.#isKnownEnough = false;
    }
    if (loads > 0) this.#expectsNoRows = !loaded.hasRows;

    if (decided.writes.changes.length > 0) {
      return (await this.#write(send, commands, decided, [])) ? decided.answers : "lost";
    }
    if (mayHaveTurn) await send([{ text: END_TURN, values: [this.#node] }]);
    decided.draft.committed();
    return decided.answers;
  }

  /** Says whether it was written. It is not if another writer came first, or if one of `unloaded` has rows. */
  async #write(send: Send, commands: Command[], { draft, writes }: Decided, unloaded: Wanted): Promise<boolean> {
    const read = { revision: this.#revision ?? -1, unloaded };
    const statement = writeStatement(this.#arrays, read, writes, leftToOthers(draft, commands));
    const sentAt = performance.now();
    const written = await send([statement]);
    if (!written) return false;
    this.#learnTime(written[0], sentAt);
    this.#revision = Number(written[1]);
    draft.committed();
    this.#recent.learn(writes.changes);
    return true;
  }

  /** Where a load is needed, this run only gathers lookups, and can leave out what will add none. */
  #decideFirst(commands: Command[], loaded: Loaded, moment: Moment): Decided | undefined {
    const isWorkers = ({ verb }: Command) => verb === "settle" || verb === "claim";
    const draft = new Draft(this.#recent.before(loaded.read), this.#known, moment);
    decide(
      draft,
      commands.filter((command) => !isWorkers(command)),
    );
    const lacking = loaded.lacking;
    if (lacking === 0) return this.#decide(commands, loaded, moment);
    if (!this.#isKnownEnough) decide(draft, commands.filter(isWorkers));
    this.#isKnownEnough = loaded.lacking === lacking;
    return undefined;
  }

  /** What is not loaded yet counts as having no rows. */
  #decide(commands: Command[], loaded: Loaded, { now, asked }: Moment): Decided {
    const draft = new Draft(this.#recent.before(loaded.read), this.#known, { now, asked: Math.min(asked, now) });
    return { draft, answers: decide(draft, commands), writes: draft.writes() };
  }

  #forget(): void {
    this.#known = new Known();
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
function leftToOthers(draft: Draft, commands: Command[]): string[] {
  const claimed = commands.flatMap(({ verb, input }) =>
    verb === "claim" ? input.routes.map(({ route }) => route) : [],
  );
  return draft.jobs.changedRoutes().filter((route) => !claimed.includes(route));
}
