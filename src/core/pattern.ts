// JavaScript's own matcher can take exponential time, and cannot be interrupted. The ports of RE2 have no lookaheads or
// backreferences, which schemas use, and cannot be interrupted either. So patterns are run here, a counted step at a time.
import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { type Meter, OutOfSteps } from "./step-meter.ts";

interface Pattern {
  test(text: string): boolean;
  /** Ajv caches compiled patterns under this text. */
  toString(): string;
}

/** A lookbehind reads backwards. */
type Direction = 1 | -1;

const MATCHED: Instruction = () => true;
const WORD_CHARACTER = /\w/;
const STEPS = { lookaround: 4, newRepetition: 50, rareCharacter: 4 };
const COMMON_CHARACTERS = 0x800;

/** Means what `new RegExp(source, flags)` does, and throws the same errors. Of the flags, it knows `i` and `u`. */
export function compilePattern(source: string, flags: string, meter: Meter): Pattern {
  const name = String(new RegExp(source, flags));
  const parser = new RegExpParser({ ecmaVersion: 2024 });
  const tree = parser.parsePattern(source, 0, source.length, { unicode: flags.includes("u") });
  const compiler = new Compiler(tree, flags, meter);
  const start = compiler.anywhere(tree.alternatives);
  return {
    test: (text) => new Search(text, 0, meter, compiler.needsMarks ? [] : undefined).run(start),
    toString: () => name,
  };
}

/** Each method makes the instruction that matches a part of the pattern, and then goes on with `next`. */
class Compiler {
  readonly #flags: string;
  readonly #meter: Meter;
  /** The groups that backreferences name. The offsets of a group's brackets are the indexes of its two marks. */
  readonly #referenced = new Set<AST.CapturingGroup>();
  readonly #characterTests = new Map<AST.Node, (code: number) => boolean>();
  #forks = 0;

  constructor(tree: AST.Pattern, flags: string, meter: Meter) {
    this.#flags = flags;
    this.#meter = meter;
    visitRegExpAST(tree, {
      onBackreferenceEnter: (reference) => this.#referenced.add(groupOf(reference)),
    });
  }

  get needsMarks(): boolean {
    return this.#referenced.size > 0;
  }

  anywhere(alternatives: AST.Alternative[]): Instruction {
    const here = this.#either(alternatives, MATCHED, 1);
    if (alternatives.every(({ elements }) => elements[0]?.raw === "^")) return here;
    const later = this.#character(
      () => true,
      () => start,
      1,
    );
    const start: Instruction = this.#fork(here, later);
    return start;
  }

  #either(alternatives: AST.Alternative[], next: Instruction, direction: Direction): Instruction {
    return alternatives
      .map(({ elements }) => (direction > 0 ? elements.toReversed() : elements))
      .map((lastFirst) => lastFirst.reduce((rest, element) => this.#element(element, rest, direction), next))
      .reduceRight((others, first) => this.#fork(first, others));
  }

  #fork(first: Instruction, second: Instruction): Instruction {
    const fork = this.#forks++;
    return (search) => {
      if (!search.enters(fork)) return false;
      search.leaveOpen(second, search.at);
      return first;
    };
  }

  #element(element: AST.Element, next: Instruction, direction: Direction): Instruction {
    switch (element.type) {
      case "Group":
        return this.#either(element.alternatives, next, direction);
      case "CapturingGroup":
        return this.#capture(element, next, direction);
      case "Backreference":
        return backreference(groupOf(element), next, direction);
      case "Quantifier":
        return this.#repetitions(element, 0, next, direction);
      case "Assertion":
        return this.#assertion(element, next);
      default:
        return this.#character(this.#characterTest(element), next, direction);
    }
  }

  #character(fits: (code: number) => boolean, next: Instruction, direction: Direction): Instruction {
    const readsPairs = this.#flags.includes("u");
    return (search) => {
      const { text, at } = search;
      if (at === (direction > 0 ? text.length : 0)) return false;
      const point = readsPairs ? (text.codePointAt(direction > 0 ? at : at - 2) ?? 0) : 0;
      const isPair = point > 0xffff;
      search.at += isPair ? 2 * direction : direction;
      return fits(isPair ? point : text.charCodeAt(direction > 0 ? at : at - 1)) && next;
    };
  }

  /** Asks JavaScript's own matcher whether a character is in a class. On a single character it cannot take long. */
  #characterTest(element: AST.Element): (code: number) => boolean {
    if (element.type === "Character" && !this.#flags.includes("i")) return (code) => code === element.value;
    const known = this.#characterTests.get(element);
    if (known) return known;
    const native = new RegExp(element.raw, this.#flags);
    const verdicts = new Int8Array(COMMON_CHARACTERS);
    const verdictOn = (code: number) => (native.test(String.fromCodePoint(code)) ? 1 : -1);
    const fits = (code: number) => {
      if (code < COMMON_CHARACTERS) verdicts[code] ||= verdictOn(code);
      else this.#meter.spend(STEPS.rareCharacter);
      return (code < COMMON_CHARACTERS ? verdicts[code] : verdictOn(code)) === 1;
    };
    this.#characterTests.set(element, fits);
    return fits;
  }

  /** What is left of a quantifier after `count` repetitions. It is made on first use, since `max` may be millions. */
  #repetitions(quantifier: AST.Quantifier, count: number, next: Instruction, direction: Direction): Instruction {
    const { min, max, greedy } = quantifier;
    if (count === max) return next;
    const optional = (then: Instruction) => {
      const once = this.#repetition(quantifier, then, direction, true);
      return greedy ? this.#fork(once, next) : this.#fork(next, once);
    };
    const rest = () => this.#repetitions(quantifier, count + 1, next, direction);
    if (count < min) return this.#lazily(() => this.#repetition(quantifier, rest(), direction, false));

    const counted = this.#lazily(() => optional(rest()));
    let loop: Instruction | undefined;
    const again: Instruction = (search) => loop?.(search) ?? false;
    // An optional repetition takes at least one character, so a short text cannot exceed `max` and needs no counting.
    return (search) => {
      if (search.text.length > max - count) return counted(search);
      loop ??= optional(again);
      return loop(search);
    };
  }

  #lazily(make: () => Instruction): Instruction {
    let made: Instruction | undefined;
    return (search) => {
      if (!made) {
        search.meter.spend(STEPS.newRepetition);
        made = make();
      }
      return made(search);
    };
  }

  /** As in JavaScript, a repetition forgets what the last one captured, and an optional one must not be empty. */
  #repetition(quantifier: AST.Quantifier, next: Instruction, direction: Direction, isOptional: boolean): Instruction {
    const { element } = quantifier;
    if (!this.needsMarks) return this.#element(element, next, direction);
    // Marks are indexed by offsets in the pattern. No group's bracket has this offset, so the quantifier can use it.
    const began = quantifier.end - 1;
    const inner = [...this.#referenced].filter(({ start, end }) => start >= element.start && end <= element.end);
    const body = this.#element(element, ({ at, marks }) => !(isOptional && marks?.[began] === at) && next, direction);
    return (search) => {
      for (const group of inner) search.mark(group.end - 1, -1);
      search.mark(began, search.at);
      return body;
    };
  }

  #capture(group: AST.CapturingGroup, next: Instruction, direction: Direction): Instruction {
    if (!this.#referenced.has(group)) return this.#either(group.alternatives, next, direction);
    return marking(group.start, this.#either(group.alternatives, marking(group.end - 1, next), direction));
  }

  #assertion(assertion: AST.Assertion, next: Instruction): Instruction {
    switch (assertion.kind) {
      case "start":
        return ({ at }) => at === 0 && next;
      case "end":
        return ({ at, text }) => at === text.length && next;
      case "word":
        return ({ at, text }) => {
          const isEdge = WORD_CHARACTER.test(text.charAt(at - 1)) !== WORD_CHARACTER.test(text.charAt(at));
          return isEdge !== assertion.negate && next;
        };
      default:
        return this.#lookaround(assertion, next);
    }
  }

  #lookaround({ alternatives, kind, negate }: AST.LookaroundAssertion, next: Instruction): Instruction {
    const start = this.#either(alternatives, MATCHED, kind === "lookahead" ? 1 : -1);
    return (search) => {
      const { text, at, meter, marks } = search;
      meter.spend(STEPS.lookaround + (marks?.length ?? 0));
      const inner = new Search(text, at, meter, marks?.slice());
      if (inner.run(start) === negate) return false;
      for (const [index, place = -1] of inner.marks?.entries() ?? []) search.mark(index, place);
      return next;
    };
  }
}

function groupOf({ resolved }: AST.Backreference): AST.CapturingGroup {
  return Array.isArray(resolved) ? (resolved[0] as AST.CapturingGroup) : resolved;
}

function marking(index: number, next: Instruction): Instruction {
  return (search) => {
    search.mark(index, search.at);
    return next;
  };
}

/** A group that has captured nothing matches the empty text. */
function backreference(group: AST.CapturingGroup, next: Instruction, direction: Direction): Instruction {
  return (search) => {
    const { text, at, marks = [] } = search;
    const ended = marks[group.end - 1] ?? -1;
    if (ended < 0) return next;
    const captured = text.substring(marks[group.start] ?? 0, ended);
    search.meter.spend(4 + (captured.length >> 3));
    search.at += direction * captured.length;
    return (direction > 0 ? text.startsWith(captured, at) : text.endsWith(captured, at)) && next;
  };
}

/** One instruction of a pattern. It gives the next one, or true if the pattern has matched, or false at a dead end. */
type Instruction = (search: Search) => Instruction | boolean;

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
class Search {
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
