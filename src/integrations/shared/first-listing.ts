import { hash } from "node:crypto";
import { z } from "zod";
import { type Clock, sleep } from "../../core/clock.ts";
import { type Choice, QUESTION_NOTE, type Question } from "../../core/question.ts";
import type { Note, Watch } from "../../core/watch.ts";
import { commitNotes, inBatches } from "./notes.ts";

/** A listing with more news than this waits for an answer. */
const MOST_UNASKED = 100;
const STATE = "first-listing";
/** Each holds the note by which one item of the listing would count as known, and so be skipped. */
const HELD = "held";
/** The answer may be given on any node, so it is looked for in the store. */
const LOOK_EVERY_MS = 1_000;

export const startKey = z
  .enum(["beginning", "now"])
  .describe("Whether what is there at the first start becomes events, or only what changes afterwards.");
export const askingStartKey = startKey
  .optional()
  .describe(`${startKey.description} If it is left out, more than ${MOST_UNASKED} wait for an answer.`);

export type Start = z.output<typeof askingStartKey>;

export interface Coverage {
  /** What the source reads. With another, it starts for the first time again. */
  address: string;
  /** The settings that can bring much more of it into view. A change to them is asked about unless `start` is `beginning`. */
  scope?: unknown;
  start: Start;
}

/** How far a source had come, if it has stored data from before first listings were recorded. */
export type EarlierStart = { at: number; isOver: boolean } | undefined;

interface State {
  address: string;
  /** A hash, since a poll's query may hold a secret. */
  scope: string;
  /** When the listing was first tried. */
  at: number;
  /** False if only the scope has changed. */
  isFirstStart: boolean;
  stage: "listing" | "asked" | "over";
  /** As it was written when the question was asked. */
  start?: Start;
}

/** Decides what becomes of the items that a source finds at its first start, or when its scope has changed. */
export class FirstListing {
  readonly #watch: Watch;
  readonly #start: Start;
  #state: State;

  private constructor(watch: Watch, start: Start, state: State) {
    this.#watch = watch;
    this.#start = start;
    this.#state = state;
  }

  /** Call it before the source reads or writes what it knows of its items. */
  static async load(
    watch: Watch,
    { address, start, ...coverage }: Coverage,
    now: number,
    findEarlier: () => Promise<EarlierStart>,
  ): Promise<FirstListing> {
    const scope = hash("sha256", JSON.stringify([coverage.scope]));
    const fresh: State = { address, scope, at: now, isFirstStart: true, stage: "listing" };
    const stored = await watch.note<State>(STATE, STATE);
    const listing = new FirstListing(watch, start, stored ?? fresh);
    if (!stored) {
      const earlier = await findEarlier();
      const isOver = earlier !== undefined && (earlier.isOver || start !== "now");
      await listing.#save({ ...fresh, at: earlier?.at ?? now, stage: isOver ? "over" : "listing" });
    } else if (stored.address !== address || stored.scope !== scope) {
      if (listing.isWaiting) await listing.#followAnswer();
      const isFirstStart = stored.address !== address || (stored.isFirstStart && listing.#state.stage !== "over");
      await listing.#save({ ...fresh, isFirstStart }, null);
    } else if (listing.isWaiting && start !== undefined && start !== stored.start) {
      await watch.answer(start === "now" ? "skip" : "deliver", `The source has start: ${start}.`);
    }
    return listing;
  }

  get isOver(): boolean {
    return this.#state.stage === "over";
  }

  get isWaiting(): boolean {
    return this.#state.stage === "asked";
  }

  /** Set during the first listing of a source that starts from now. An item that is older makes no event. */
  get silentBefore(): number | undefined {
    const { stage, isFirstStart, at } = this.#state;
    return stage === "listing" && isFirstStart && this.#start === "now" ? at : undefined;
  }

  /** Begins to count a whole listing, unless there is nothing to ask. `noteOf` makes an item known. */
  async survey<Item>(noteOf: (item: Item) => Note): Promise<Survey<Item> | undefined> {
    if (this.#state.stage !== "listing" || this.#start === "beginning" || this.silentBefore !== undefined) return;
    await this.#release("deliver");
    return new Survey(this.#watch, noteOf, (count) =>
      this.#save(
        { ...this.#state, stage: "asked", start: this.#start },
        { count, since: this.#state.at, answer: null },
      ),
    );
  }

  /** Returns at once if nothing was asked. Afterwards, the items that are to be skipped are known. */
  async awaitAnswer(clock: Clock): Promise<void> {
    while (this.isWaiting && !(await this.#followAnswer())) {
      await sleep(clock, LOOK_EVERY_MS, this.#watch.signal);
      this.#watch.signal.throwIfAborted();
    }
  }

  async end(): Promise<void> {
    if (this.isOver) return;
    // A count that was cut short, or whose question was withdrawn, has left its notes.
    await this.#release("deliver");
    await this.#save({ ...this.#state, stage: "over" });
  }

  /** Says whether there was an answer. */
  async #followAnswer(): Promise<boolean> {
    const answer = (await this.#watch.note<Question>(QUESTION_NOTE, QUESTION_NOTE))?.answer;
    if (!answer) return false;
    await this.#release(answer.choice);
    await this.end();
    return true;
  }

  /** An item that is not made known is news to the next listing. */
  async #release(choice: Choice): Promise<void> {
    for await (const held of inBatches(this.#watch.notes<Note>(HELD))) {
      const released = held.map(({ key }) => ({ kind: HELD, key, value: null }));
      await this.#watch.commit([], choice === "skip" ? [...held, ...released] : released);
    }
  }

  /** A `question` of null withdraws the one that was asked. */
  async #save(state: State, question?: Question | null): Promise<void> {
    const notes: Note[] = [{ kind: STATE, key: STATE, value: state }];
    if (question !== undefined) notes.push({ kind: QUESTION_NOTE, key: QUESTION_NOTE, value: question });
    await this.#watch.commit([], notes);
    this.#state = state;
  }
}

/** Holds back the news of one whole listing: a few items in memory, and more as notes in the store. */
export class Survey<Item> {
  readonly #watch: Watch;
  readonly #noteOf: (item: Item) => Note;
  readonly #ask: (count: number) => Promise<void>;
  #few: Item[] | undefined = [];

  constructor(watch: Watch, noteOf: (item: Item) => Note, ask: (count: number) => Promise<void>) {
    this.#watch = watch;
    this.#ask = ask;
    this.#noteOf = noteOf;
  }

  async add(items: Item[]): Promise<void> {
    const unstored = [...(this.#few ?? []), ...items];
    // An item may be listed more than once.
    const notes = new Map(unstored.map(this.#noteOf).map((note) => [note.key, note]));
    this.#few = this.#few && notes.size <= MOST_UNASKED ? unstored : undefined;
    if (this.#few) return;
    await commitNotes(
      this.#watch,
      Array.from(notes, ([key, value]) => ({ kind: HELD, key, value })),
    );
  }

  /** Gives the items if they are few. Otherwise it asks about them. */
  async end(): Promise<Item[] | undefined> {
    if (this.#few) return this.#few;
    let count = 0;
    for await (const _ of this.#watch.notes(HELD)) count++;
    await this.#ask(count);
    return undefined;
  }
}
