import { ExpressionError } from "../expressions/error.ts";
import { CURLY_QUOTE, type SourceSpan } from "../expressions/parser.ts";
import { quote } from "../expressions/quote.ts";

const SPACE = /\s*/y;
const WORD = /[\p{L}\d_]+/uy;

const USE_WHEN = "Write that part as a when condition.";

/** Valid OData that Onceflow does not support, recognised by the text at which the parser stopped. */
const UNSUPPORTED: [pattern: RegExp, feature: string, mend: string][] = [
  [/^in\b/i, "the operator in", "Join eq comparisons with or."],
  [/^(has|add|sub|mul|div|divby|mod)\b/i, "the operator $1", USE_WHEN],
  [/^@\w+\b(?!\()/, "parameter aliases", "Write the value itself."],
  [/^\$(it|root|this|count)\b/i, "$$$1", USE_WHEN],
  [/^\/\$count\b/i, "$$count", USE_WHEN],
];

/** Habits from other languages, each with its fix. */
const COMMON_MISTAKES: [pattern: RegExp, mend: string][] = [
  [CURLY_QUOTE, "Retype the curly quotes as straight ones (')."],
  [/^"/, "Put strings in single quotes."],
  [/^[=!<>]/, "Compare with eq, ne, gt, ge, lt or le."],
  [/^[&|]/, "Join conditions with and or with or."],
  [/^@/, "A filter is OData, with no expressions in it. Put those under when."],
  [/^\$filter\b/i, "Leave out $filter=."],
];

/** A cursor in a filter's text. It always skips white space. */
export class FilterScanner {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
    this.#advance(0);
  }

  get at(): number {
    return this.#at;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#text.length;
  }

  /** The text that `pattern` matches at the cursor, without consuming it. `pattern` must have the `y` flag. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#text)?.[0];
  }

  match(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    if (found !== undefined) this.#advance(found.length);
    return found;
  }

  /** Consumes the next word if it is one of `words`, in any letter case. */
  keyword<Word extends string>(...words: Word[]): Word | undefined {
    const next = this.peek(WORD)?.toLowerCase();
    const word = words.find((word) => word === next);
    if (word) this.match(WORD);
    return word;
  }

  take(mark: string): boolean {
    const isNext = this.#text.startsWith(mark, this.#at);
    if (isNext) this.#advance(mark.length);
    return isNext;
  }

  spanFrom(start: number): SourceSpan {
    return { start, source: quote(this.#text, start, this.#at).trimEnd() };
  }

  expected(what: string, position = this.#at): ExpressionError {
    return syntaxError(this.#text, position, what);
  }

  #advance(length: number): void {
    this.#at += length;
    this.#at += this.peek(SPACE)?.length ?? 0;
  }
}

/** Explains why the filter cannot go on at `position`. The text there is not quoted, since it may be a secret. */
function syntaxError(filter: string, position: number, expected: string): ExpressionError {
  const rest = filter.slice(position);
  for (const [pattern, feature, mend] of UNSUPPORTED) {
    const [found] = pattern.exec(rest) ?? [];
    if (found) return notSupported(position, found.replace(pattern, feature), mend);
  }
  const mend = COMMON_MISTAKES.find(([pattern]) => pattern.test(rest))?.[1] ?? "Write a filter such as statecode eq 0.";
  const problem = `Expected ${expected}${rest === "" ? ", but the filter ends" : ""}.`;
  return new ExpressionError(position, { code: "syntax", problem, mend });
}

export function notSupported(position: number, feature: string, mend = USE_WHEN): ExpressionError {
  const problem = `Onceflow does not support ${feature} in a filter.`;
  return new ExpressionError(position, { code: "not-supported", problem, mend });
}

export function tooLarge(position: number, problem: string): ExpressionError {
  return new ExpressionError(position, { code: "too-large", problem, mend: "Simplify it." });
}
