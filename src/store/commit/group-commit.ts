import { setImmediate as nextTurn } from "node:timers/promises";
import { isStoreUnavailable, Problem } from "../../core/problem.ts";
import { ROWS_PER_COMMIT, rowsOf } from "../queue.ts";
import type { CommandAnswer, StoreCommand } from "../rules/index.ts";

/**
 * A commit takes no further `accept` once its bodies come to this size, since de-duplication may have to compare each
 * body with an earlier one.
 */
const BYTES_PER_COMMIT = 4 * 2 ** 20;

/** Up to this many `accept` commands are never split over two commits just to even the commits out. */
const SMALL_GROUP = 16;

interface PendingCommand {
  command: StoreCommand;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/**
 * Merges the commands that arrive during one commit into the next. There is no timer: a commit is closed at
 * the end of a turn of the event loop, and commits grow by themselves as the load or the disk's delay does.
 */
export class GroupCommit {
  readonly #commit: (commands: StoreCommand[]) => Promise<CommandAnswer[]>;
  readonly #beforeClose: (commands: StoreCommand[]) => void;
  #waiting: PendingCommand[] = [];
  #isWanted = false;
  #lastSenders = 0;
  #running: Promise<void> | undefined;

  /**
   * `beforeClose` is given the commands of each commit before it is sent. Commands that it adds come last in that
   * commit.
   */
  constructor(
    commit: (commands: StoreCommand[]) => Promise<CommandAnswer[]>,
    beforeClose: (commands: StoreCommand[]) => void,
  ) {
    this.#commit = commit;
    this.#beforeClose = beforeClose;
  }

  add(command: StoreCommand): Promise<unknown> {
    this.#running ??= this.#run();
    return new Promise((resolve, reject) => this.#waiting.push({ command, resolve, reject }));
  }

  /** Makes sure that `beforeClose` is called soon, even if no command is waiting. */
  open(): void {
    this.#isWanted = true;
    this.#running ??= this.#run();
  }

  /** Resolves once no command is left. */
  async drained(): Promise<void> {
    await this.#running;
  }

  /** Each commit first waits for one turn of the event loop, so that commands from pending I/O can join it. */
  async #run(): Promise<void> {
    for (await nextTurn(); this.#waiting.length > 0 || this.#isWanted; await nextTurn()) {
      const calls = this.#close();
      try {
        if (calls.length > 0) answer(calls, await this.#commit(calls.map(({ command }) => command)));
      } catch (error) {
        await this.#fail(calls, error);
      }
    }
    this.#running = undefined;
  }

  #close(): PendingCommand[] {
    this.#isWanted = false;
    const calls = this.#takeShare();
    const left = this.#waiting.length;
    this.#beforeClose(calls.map(({ command }) => command));
    return calls.concat(this.#waiting.splice(left));
  }

  /**
   * Takes the commands for the next commit. Senders that wait for their answers fall into two groups: one is being
   * committed while the other is being answered. Uneven groups leave the database and the event loop idle in turn, so a
   * large group leaves some senders for the next commit. Other commands are counted apart, since a lease whose renewal
   * waited behind large batches would run out.
   */
  #takeShare(): PendingCommand[] {
    const waiting = this.#waiting;
    const senders = waiting.reduce((count, { command }) => count + Number(command.verb === "accept"), 0);
    const share = Math.max(SMALL_GROUP, Math.ceil((senders + this.#lastSenders) / 2));
    const calls: PendingCommand[] = [];
    let [rows, bytes, others] = [0, 0, 0];
    this.#waiting = [];
    this.#lastSenders = 0;
    for (const call of waiting) {
      const { command } = call;
      const isSender = command.verb === "accept";
      const hasRoom = isSender
        ? this.#lastSenders < share && rows < ROWS_PER_COMMIT && bytes < BYTES_PER_COMMIT
        : others++ < ROWS_PER_COMMIT;
      (hasRoom ? calls : this.#waiting).push(call);
      if (!hasRoom || !isSender) continue;
      this.#lastSenders++;
      for (const event of command.input.events) {
        rows += rowsOf(event);
        bytes += event.body.length;
      }
    }
    return calls;
  }

  async #fail(calls: PendingCommand[], error: unknown): Promise<void> {
    if (calls.length === 1 || isStoreUnavailable(error)) {
      for (const call of calls) call.reject(error);
      return;
    }
    // One command is at fault and all were rolled back, so try each alone.
    for (const call of calls)
      await this.#commit([call.command]).then((answers) => answer([call], answers), call.reject);
  }
}

function answer(calls: PendingCommand[], answers: CommandAnswer[]): void {
  for (const [index, { resolve, reject }] of calls.entries()) {
    const given = answers[index] ?? { output: undefined };
    if ("output" in given) resolve(given.output);
    else reject(new Problem(given.refusal));
  }
}
