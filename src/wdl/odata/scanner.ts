import type { ExpressionError } from "../expressions/error.ts";
import { quote } from "../expressions/syntax/quote.ts";
import type { SourceSpan } from "../expressions/syntax/tree.ts";
import { syntaxError } from "./errors.ts";

const SPACE = /\s*/y;
const WORD = /[\p{L}\d_]+/uy;

/** A place in a filter's text. It never rests on white space. */
export class FilterScanner {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
    this.#pass(0);
  }

  get at(): number {
    return this.#at;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#text.length;
  }

  /** `pattern` must be sticky. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#text)?.[0];
  }

  match(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    if (found !== undefined) this.#pass(found.length);
    return found;
  }

  /** Takes the next word if it is one of these, in any case. */
  keyword<Word extends string>(...words: Word[]): Word | undefined {
    const next = this.peek(WORD)?.toLowerCase();
    const word = words.find((word) => word === next);
    if (word) this.match(WORD);
    return word;
  }

  take(mark: string): boolean {
    const isNext = this.#text.startsWith(mark, this.#at);
    if (isNext) this.#pass(mark.length);
    return isNext;
  }

  spanFrom(start: number): SourceSpan {
    return { start, source: quote(this.#text, start, this.#at).trimEnd() };
  }

  expected(what: string, position = this.#at): ExpressionError {
    return syntaxError(this.#text, position, what);
  }

  #pass(length: number): void {
    this.#at += length;
    this.#at += this.peek(SPACE)?.length ?? 0;
  }
}
