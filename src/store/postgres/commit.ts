// Load, decide, write. No lock is held while the rules run: the write goes through only if nobody else has written
// since the load, and otherwise they run again. So a node that freezes at any point holds up no other.

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Draft, type Moment } from "../commit/draft.ts";
import { Known } from "../commit/known.ts";
import { type Answer, type Command, decide } from "../rules/index.ts";
import { ArrayWriter } from "./arrays.ts";
import { Loaded } from "./loaded.ts";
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

/** One node's commits, one at a time. */
export class Committer {
  readonly #node = randomUUID();
  readonly #givenTime: (() => number) | undefined;
  readonly #arrays = new ArrayWriter();
  /** Whether settlements and claims, when they were last tried first, went by nothing but what is known. */
  #isKnownEnough = false;
  #known = new Known();
  /** That which `#known` is true of. */
  #revision: number | undefined;
  /** What to add to `performance.now()` to have the database's time. */
  #timeOffset = Date.now() - performance.now();

  /** It goes by the database's time, unless it is given one. */
  constructor(givenTime: (() => number) | undefined) {
    this.#givenTime = givenTime;
  }

  async commit(send: Send, commands: Command[]): Promise<Answer[]> {
    const asked = this.#now();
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
    while (!decided || (loads === 0 && decided.writes.changes.length === 0)) {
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
      if (!decided) this.#isKnownEnough = false;
    }

    const { draft, answers, writes } = decided;
    if (writes.changes.length > 0) {
      const statement = writeStatement(this.#arrays, this.#revision ?? -1, writes, leftToOthers(draft, commands));
      const sentAt = performance.now();
      const written = await send([statement]);
      if (!written) return "lost";
      this.#learnTime(written[0], sentAt);
      this.#revision = Number(written[1]);
    } else if (mayHaveTurn) {
      await send([{ text: END_TURN, values: [this.#node] }]);
    }
    draft.committed();
    return answers;
  }

  /** A new event nearly always needs a load. Then this run only gathers lookups, and can leave out what will add none. */
  #decideFirst(commands: Command[], loaded: Loaded, moment: Moment) {
    const isWorkers = ({ verb }: Command) => verb === "settle" || verb === "claim";
    const draft = new Draft(loaded.read, this.#known, moment);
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

  /** Undefined if the rules have asked for something that is not loaded yet. */
  #decide(commands: Command[], loaded: Loaded, { now, asked }: Moment) {
    const draft = new Draft(loaded.read, this.#known, { now, asked: Math.min(asked, now) });
    const answers = decide(draft, commands);
    return loaded.lacking > 0 ? undefined : { draft, answers, writes: draft.writes() };
  }

  #forget(): void {
    this.#known = new Known();
    this.#revision = undefined;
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
