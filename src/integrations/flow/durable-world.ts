import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { Answer, Call, World } from "../../wdl/interpreter/index.ts";
import { type CompletionEntry, restoreAnswer } from "./journal.ts";
import { ownLoopIteration, StepSlices } from "./slices.ts";

/** Counted, not timed: a run must give way at the same points whenever it is played. */
const ACTIONS_PER_SLICE = 50;

export interface OpenCall {
  request: number;
  call: Call;
  /** Is aborted once the run no longer listens. */
  signal: AbortSignal;
}

/**
 * The world of durable runs. Nothing happens in it but turns, each of which is played out before the next, and time
 * stands still between them. So the runs take the same course whether a turn is new or comes from the journal.
 */
export class DurableWorld {
  readonly pace = new StepSlices(() => new Promise((resume) => this.#yielded.push(resume)));
  readonly #calls = new Map<number, OpenCall & { answer(answer: Answer): void }>();
  readonly #unsent = new Map<number, OpenCall>();
  readonly #sleeps = new Map<number, { time: number; signal: AbortSignal; wake(): void }>();
  readonly #yielded: (() => void)[] = [];
  readonly #cancellation = new AbortController();
  #now: number;
  #requests = 0;
  #actions = 0;

  constructor(now: number) {
    this.#now = now;
    setMaxListeners(0, this.#cancellation.signal);
  }

  get now(): number {
    return this.#now;
  }

  get isCancelled(): boolean {
    return this.#cancellation.signal.aborted;
  }

  get hasOpenCalls(): boolean {
    return this.#calls.size > 0;
  }

  /** `prefix` tells one run's calls from another's. */
  forRun(seed: string, prefix: string): World {
    return {
      seed: seed + prefix,
      cancellation: this.#cancellation.signal,
      startsChildOnce: true,
      now: () => this.#now,
      sleepUntil: (time, signal) => new Promise((wake) => this.#sleeps.set(this.#requests++, { time, signal, wake })),
      call: (call, signal) =>
        new Promise((answer) => {
          const open = { request: this.#requests++, call: { ...call, key: prefix + call.key }, signal };
          this.#calls.set(open.request, { ...open, answer });
          this.#unsent.set(open.request, open);
        }),
      before: async () => {
        while (++this.#actions > ACTIONS_PER_SLICE) await this.pace.giveWay();
      },
      pace: this.pace,
      callbackUrl: () => "",
    };
  }

  /** Resolves once all that runs here waits for a turn, or has ended. The event loop goes round meanwhile. */
  async runUntilBlocked(): Promise<void> {
    do {
      // The first in line has used the last slice up, and would use up every later one too.
      if (this.pace.isDue) this.#yielded.push(...this.#yielded.splice(0, 1));
      this.#actions = 0;
      this.pace.beginSlice();
      for (const resume of this.#yielded.splice(0, ACTIONS_PER_SLICE)) resume();
      // All promise reactions have run before an immediate does.
      await setImmediate();
      if (this.pace.isDue) await ownLoopIteration();
    } while (this.#yielded.length > 0);
  }

  /** Says whether the runs had asked for this turn. */
  async apply({ request, at, call }: CompletionEntry): Promise<boolean> {
    const [open, sleep] = [this.#calls.get(request), this.#sleeps.get(request)];
    if (call ? open?.call.key !== call.key : !sleep) return false;
    this.#now = at;
    if (call) open?.answer(restoreAnswer(call.answer));
    else sleep?.wake();
    for (const requests of [this.#calls, this.#unsent, this.#sleeps]) requests.delete(request);
    await this.runUntilBlocked();
    return true;
  }

  /** The open calls that have not been taken yet. */
  takeUnsentCalls(): OpenCall[] {
    const calls = [...this.#unsent.values()];
    this.#unsent.clear();
    return calls;
  }

  firstWakeUp(): { request: number; time: number } | undefined {
    let first: { request: number; time: number } | undefined;
    for (const [request, { time, signal }] of this.#sleeps) {
      if (signal.aborted) this.#sleeps.delete(request);
      else if (!first || time < first.time) first = { request, time };
    }
    return first;
  }

  /** Ends the runs in this process, so that they tell how far they are. The journal knows nothing of it. */
  cancel(): Promise<void> {
    this.#cancellation.abort();
    return this.runUntilBlocked();
  }
}
