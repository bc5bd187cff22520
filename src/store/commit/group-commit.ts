import { setImmediate as nextTurn } from "node:timers/promises";
import { isStoreUnavailable, Problem } from "../../core/problem.ts";
import { ROWS_PER_COMMIT, rowsOf } from "../queue.ts";
import type { CommandAnswer, StoreCommand } from "../rules/index.ts";

/**
 * A commit takes no further `accept` once its bodies come to this size, since de-duplication may have to compare each
 * body with an earlier one.
 */
const BYTES_PER_COMMIT = 4 * 2 ** 20;

/** `#takeNextGroup` evens out the sizes of commits, but never below this many `accept` commands. */
const SMALL_GROUP = 16;

interface PendingCommand {
  command: StoreCommand;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/**
 * Merges the commands that arrive during one commit into the next. There is no timer: a commit is closed to further
 * commands at the end of a turn of the event loop, so commits get larger as the load or the disk's delay grows.
 */
export class GroupCommit {
  readonly #commit: (commands: StoreCommand[]) => Promise<CommandAnswer[]>;
  readonly #beforeClose: (commands: StoreCommand[]) => void;
  #waiting: PendingCommand[] = [];
  #isOpenRequested = false;
  #lastAcceptCount = 0;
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
    this.#isOpenRequested = true;
    this.#running ??= this.#run();
  }

  /** Resolves once no command is left. */
  async drained(): Promise<void> {
    await this.#running;
  }

  /** Each commit first waits for one turn of the event loop, so that commands from pending I/O can join it. */
  async #run(): Promise<void> {
    for (await nextTurn(); this.#waiting.length > 0 || this.#isOpenRequested; await nextTurn()) {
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
    this.#isOpenRequested = false;
    const calls = this.#takeNextGroup();
    const left = this.#waiting.length;
    this.#beforeClose(calls.map(({ command }) => command));
    return calls.concat(this.#waiting.splice(left));
  }

  /**
   * Takes the commands for the next commit. Senders wait for their answers, so they fall into two groups: one is being
   * committed while the other is being answered. Uneven groups would leave the database and the event loop idle in
   * turn, so a commit takes at most the average of the waiting `accept` commands and the last commit's. Other commands
   * have a limit of their own, since a lease would run out if its renewal waited behind large batches of events.
   */
  #takeNextGroup(): PendingCommand[] {
    const waiting = this.#waiting;
    const acceptCount = waiting.reduce((count, { command }) => count + Number(command.verb === "accept"), 0);
    const maxAccepts = Math.max(SMALL_GROUP, Math.ceil((acceptCount + this.#lastAcceptCount) / 2));
    const calls: PendingCommand[] = [];
    let [rows, bytes, others] = [0, 0, 0];
    this.#waiting = [];
    this.#lastAcceptCount = 0;
    for (const call of waiting) {
      const { command } = call;
      const isAccept = command.verb === "accept";
      const hasRoom = isAccept
        ? this.#lastAcceptCount < maxAccepts && rows < ROWS_PER_COMMIT && bytes < BYTES_PER_COMMIT
        : others++ < ROWS_PER_COMMIT;
      (hasRoom ? calls : this.#waiting).push(call);
      if (!hasRoom || !isAccept) continue;
      this.#lastAcceptCount++;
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
