import { type Meter, OutOfSteps } from "./meter.ts";

/** One instruction of a pattern. It gives the next one, or true if the pattern has matched, or false at a dead end. */
export type Instruction = (search: Search) => Instruction | boolean;

/** Most searches end within this many forks, and need not pay for remembering which forks were taken. */
const FORKS_BEFORE_REMEMBERING = 100;
/** This bounds the memory of a search. */
const MAX_OPEN_CHOICES = 4_000_000;
const BYTES_PER_STEP = 8;
const STEPS_PER_MARK = 30;

/**
 * Runs a pattern's instructions on a text, and backtracks at a dead end. It takes no fork twice at the same place,
 * since that could only fail again, and so its work grows with the text's length and not exponentially.
 */
export class Search {
  readonly text: string;
  readonly meter: Meter;
  /** Places in the text that backreferences depend on. If there are any, a fork that failed once may yet succeed. */
  readonly marks: number[] | undefined;
  at: number;
  #forks = 0;
  /** For each fork, a bit for each place at which it was taken. */
  readonly #taken: (Uint8Array | undefined)[] = [];
  /** The choices left open. Those of a loop over single characters are one entry, for a range of places. */
  readonly #choices: Instruction[] = [];
  readonly #firstPlaces: number[] = [];
  readonly #lastPlaces: number[] = [];

  constructor(text: string, at: number, meter: Meter, marks: number[] | undefined) {
    this.text = text;
    this.at = at;
    this.meter = meter;
    this.marks = marks;
  }

  run(start: Instruction): boolean {
    let next: Instruction | boolean = start;
    while (typeof next === "function") {
      this.meter.spend(1);
      next = next(this) || this.#backtrack();
    }
    return next;
  }

  /** Whether the fork with this number is worth taking here. */
  enters(fork: number): boolean {
    if (this.marks || ++this.#forks < FORKS_BEFORE_REMEMBERING) return true;
    this.#taken[fork] ??= this.#newBits();
    const taken = this.#taken[fork];
    const byte = taken[this.at >> 3] ?? 0;
    const bit = 1 << (this.at & 7);
    taken[this.at >> 3] = byte | bit;
    return (byte & bit) === 0;
  }

  /** At a dead end, the search goes on with the latest choice that was left open, from its place. */
  leaveOpen(choice: Instruction, place: number): void {
    const top = this.#choices.length - 1;
    if (top >= 0 && this.#choices[top] === choice && this.#lastPlaces[top] === place - 1) {
      this.#lastPlaces[top] = place;
      return;
    }
    if (top >= MAX_OPEN_CHOICES) throw new OutOfSteps();
    this.meter.spend(1);
    this.#choices.push(choice);
    this.#firstPlaces.push(place);
    this.#lastPlaces.push(place);
  }

  /** Sets a mark until the search backtracks to before this moment. */
  mark(index: number, place: number): void {
    const { marks = [] } = this;
    const earlier = marks[index] ?? -1;
    if (place === earlier) return;
    marks[index] = place;
    this.meter.spend(STEPS_PER_MARK);
    this.leaveOpen(() => {
      marks[index] = earlier;
      return false;
    }, this.at);
  }

  #backtrack(): Instruction | false {
    const top = this.#choices.length - 1;
    if (top < 0) return false;
    const choice = this.#choices[top] ?? false;
    this.at = this.#lastPlaces[top] ?? 0;
    if (this.at === this.#firstPlaces[top]) {
      this.#choices.pop();
      this.#firstPlaces.pop();
      this.#lastPlaces.pop();
    } else this.#lastPlaces[top] = this.at - 1;
    return choice;
  }

  #newBits(): Uint8Array {
    const bytes = (this.text.length >> 3) + 1;
    this.meter.spend(8 + Math.floor(bytes / BYTES_PER_STEP));
    return new Uint8Array(bytes);
  }
}
