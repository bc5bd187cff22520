// A matcher for regular expressions that counts budget steps, and so can be stopped. JavaScript's own matcher can take
// exponential time and cannot be interrupted. Nor can the ports of RE2, which also lack the lookaheads and
// backreferences that JSON schemas use.
import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { type Meter, OutOfSteps } from "./step-meter.ts";

interface Pattern {
  test(text: string): boolean;
  /** Ajv caches compiled patterns under this text. */
  toString(): string;
}

/** The direction in which the text is read: -1 inside a lookbehind, and otherwise 1. */
type Direction = 1 | -1;

const MATCHED: Instruction = () => true;
const WORD_CHARACTER = /\w/;
const STEPS = { lookaround: 4, newRepetition: 50, rareCharacter: 4 };
const CACHED_CODE_POINTS = 0x800;

/**
 * Matches as `new RegExp(source, flags)` does, and throws the same syntax errors. Only the flags `i` and `u` are
 * supported.
 */
export function compilePattern(source: string, flags: string, meter: Meter): Pattern {
  const name = String(new RegExp(source, flags));
  const parser = new RegExpParser({ ecmaVersion: 2024 });
  const tree = parser.parsePattern(source, 0, source.length, { unicode: flags.includes("u") });
  const compiler = new Compiler(tree, flags, meter);
  const start = compiler.matchAnywhere(tree.alternatives);
  return {
    test: (text) => new Search(text, 0, meter, compiler.needsMarks ? [] : undefined).run(start),
    toString: () => name,
  };
}

/** Each method makes the instruction that matches a part of the pattern, and then goes on with `next`. */
class Compiler {
  readonly #flags: string;
  readonly #meter: Meter;
  /**
   * The groups that backreferences refer to. Only these record where their capture starts and ends, in `Search.marks`.
   */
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

  matchAnywhere(alternatives: AST.Alternative[]): Instruction {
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
      if (!search.shouldTry(fork)) return false;
      search.saveChoice(second, search.at);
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
    const verdicts = new Int8Array(CACHED_CODE_POINTS);
    const verdictOn = (code: number) => (native.test(String.fromCodePoint(code)) ? 1 : -1);
    const fits = (code: number) => {
      if (code < CACHED_CODE_POINTS) verdicts[code] ||= verdictOn(code);
      else this.#meter.spend(STEPS.rareCharacter);
      return (code < CACHED_CODE_POINTS ? verdicts[code] : verdictOn(code)) === 1;
    };
    this.#characterTests.set(element, fits);
    return fits;
  }

  /**
   * Compiles what remains of a quantifier after `count` repetitions. Each further repetition is compiled on first use,
   * since `max` may be millions.
   */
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

  /**
   * Compiles one repetition. As in JavaScript, it clears the previous repetition's captures, and an optional repetition
   * must not match empty text.
   */
  #repetition(quantifier: AST.Quantifier, next: Instruction, direction: Direction, isOptional: boolean): Instruction {
    const { element } = quantifier;
    if (!this.needsMarks) return this.#element(element, next, direction);
    // The index of the mark that records where this repetition began. Marks are indexed by offsets in the pattern, and
    // no group's bracket is at the quantifier's last character.
    const startMark = quantifier.end - 1;
    const inner = [...this.#referenced].filter(({ start, end }) => start >= element.start && end <= element.end);
    const body = this.#element(
      element,
      ({ at, marks }) => !(isOptional && marks?.[startMark] === at) && next,
      direction,
    );
    return (search) => {
      for (const group of inner) search.mark(group.end - 1, -1);
      search.mark(startMark, search.at);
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
      for (const [index, position = -1] of inner.marks?.entries() ?? []) search.mark(index, position);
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

/**
 * One instruction of a compiled pattern. It returns the next instruction, or true for a match, or false at a dead end.
 */
type Instruction = (search: Search) => Instruction | boolean;

/**
 * A fork is a choice between two ways to match. Most searches end within this many, and so skip the cost of remembering
 * which forks were tried.
 */
const FORKS_BEFORE_REMEMBERING = 100;
/** The most alternatives that a search may save for backtracking, which bounds its memory. */
const MAX_OPEN_CHOICES = 4_000_000;
const BYTES_PER_STEP = 8;
const STEPS_PER_MARK = 30;

/**
 * Runs a pattern's instructions on a text, and backtracks at a dead end. It tries no fork twice at the same position,
 * since that could only fail again, and so its work grows with the text's length and not exponentially.
 */
class Search {
  readonly text: string;
  readonly meter: Meter;
  /**
   * The positions in the text at which captures start and end, indexed by the offset of the group's bracket in the
   * pattern. Undefined if the pattern has no backreference.
   */
  readonly marks: number[] | undefined;
  at: number;
  #forks = 0;
  /** For each fork, a bit for each position in the text at which the fork was tried. */
  readonly #tried: (Uint8Array | undefined)[] = [];
  /**
   * The stack of alternatives to backtrack to, each with a range of positions in the text. The range lets a loop such
   * as `a*` use one entry for all of its characters.
   */
  readonly #choices: Instruction[] = [];
  readonly #firstPositions: number[] = [];
  readonly #lastPositions: number[] = [];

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

  /**
   * False if this fork was already tried at this position. With backreferences it is always tried again, since other
   * captures may let it succeed.
   */
  shouldTry(fork: number): boolean {
    if (this.marks || ++this.#forks < FORKS_BEFORE_REMEMBERING) return true;
    this.#tried[fork] ??= this.#newBits();
    const tried = this.#tried[fork];
    const byte = tried[this.at >> 3] ?? 0;
    const bit = 1 << (this.at & 7);
    tried[this.at >> 3] = byte | bit;
    return (byte & bit) === 0;
  }

  /**
   * Saves an alternative to try from `position`. At a dead end, the search goes on with the alternative that was saved
   * last.
   */
  saveChoice(choice: Instruction, position: number): void {
    const top = this.#choices.length - 1;
    if (top >= 0 && this.#choices[top] === choice && this.#lastPositions[top] === position - 1) {
      this.#lastPositions[top] = position;
      return;
    }
    if (top >= MAX_OPEN_CHOICES) throw new OutOfSteps();
    this.meter.spend(1);
    this.#choices.push(choice);
    this.#firstPositions.push(position);
    this.#lastPositions.push(position);
  }

  /** Sets a mark. Backtracking past this point restores the mark's earlier value. */
  mark(index: number, position: number): void {
    const { marks = [] } = this;
    const earlier = marks[index] ?? -1;
    if (position === earlier) return;
    marks[index] = position;
    this.meter.spend(STEPS_PER_MARK);
    this.saveChoice(() => {
      marks[index] = earlier;
      return false;
    }, this.at);
  }

  #backtrack(): Instruction | false {
    const top = this.#choices.length - 1;
    if (top < 0) return false;
    const choice = this.#choices[top] ?? false;
    this.at = this.#lastPositions[top] ?? 0;
    if (this.at === this.#firstPositions[top]) {
      this.#choices.pop();
      this.#firstPositions.pop();
      this.#lastPositions.pop();
    } else this.#lastPositions[top] = this.at - 1;
    return choice;
  }

  #newBits(): Uint8Array {
    const bytes = (this.text.length >> 3) + 1;
    this.meter.spend(8 + Math.floor(bytes / BYTES_PER_STEP));
    return new Uint8Array(bytes);
  }
}
