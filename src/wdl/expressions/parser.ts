// The syntax tree of a template, and the parser that builds the tree.

import type { Json } from "../../core/json.ts";
import { formatNumber } from "../../core/text.ts";
import { ExpressionError, withPosition } from "./error.ts";
import { MAX_EXPRESSION_LENGTH, MAX_NESTING } from "./limits.ts";
import { quote } from "./quote.ts";
import { fromNumeric } from "./values/types.ts";

export interface SourceSpan {
  /** The offset in the template, counted from 0. */
  start: number;
  /** The text as written. Environment variables, which may be secrets, appear as `${NAME}`, so it is safe to show. */
  source: string;
}

export type Expression = Literal | FunctionCall | AccessPath;

export interface Literal extends SourceSpan {
  kind: "literal";
  value: Json;
}

export interface FunctionCall extends SourceSpan {
  kind: "call";
  name: string;
  args: Expression[];
}

/** A call and the accessors after it, as in `triggerBody()?.lines[0]`. */
export interface AccessPath extends SourceSpan {
  kind: "path";
  root: FunctionCall;
  accessors: Accessor[];
}

export interface Accessor {
  start: number;
  /** The text of the path before this accessor, as written. */
  owner: string;
  /** For `.name`, the name as a literal. */
  key: Expression;
  /** Whether `?` comes before the accessor. */
  isOptional: boolean;
}

export type TemplateTree =
  | { kind: "text"; text: string }
  | { kind: "expression"; expression: Expression }
  | { kind: "interpolation"; parts: (string | Expression)[] };

const SPACE = /\s*/y;
const NAME = /[^\s.,(){}[\]?@']+/y;
const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
export const STRING = /'(?:[^']|'')*'(?!')/y;
export const KEYWORDS = new Map<string, Json>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

export const CURLY_QUOTE = /[‘’‚‛“”„]/;

/** Habits from other languages, recognised by the text at which the parser stopped, each with its fix. */
const COMMON_MISTAKES: [pattern: RegExp, mend: string][] = [
  [/^["`]/, "Put strings in single quotes."],
  [/^@/, "Write @ only once, before the whole expression. A name with @ in it goes in brackets: ['a@b']."],
  [/^(?:[=!<>&|+*/-]|(?:and|or|eq|ne)\s)/i, "There are no operators: use functions such as equals(), and() and add()."],
];

/** Tells plain text from `@expression` and from text with `@{expression}` parts. */
export function parseTemplate(text: string): TemplateTree {
  if (text.startsWith("@@")) return { kind: "text", text: text.slice(1) };
  if (/^@[^{]/.test(text)) return { kind: "expression", expression: new ExpressionParser(text, 1).toEnd() };

  const parts = splitParts(text);
  if (parts.every((part) => typeof part === "string")) return { kind: "text", text: parts.join("") };
  return { kind: "interpolation", parts };
}

function splitParts(text: string): (string | Expression)[] {
  const parts: (string | Expression)[] = [];
  let at = 0;
  for (let opening = text.indexOf("@{"); opening !== -1; opening = text.indexOf("@{", at)) {
    const before = text.slice(at, opening);
    const isEscaped = before.endsWith("@");
    if (isEscaped) {
      parts.push(`${before}{`);
      at = opening + 2;
    } else {
      const { expression, end } = new ExpressionParser(text, opening + 2).toClosingBrace();
      parts.push(before, expression);
      at = end;
    }
  }
  return [...parts, text.slice(at)].filter((part) => part !== "");
}

/**
 * Reads one expression out of a template:
 *
 *     expression = string | number | keyword | call {accessor}
 *     call       = name "(" [expression {"," expression}] ")"
 *     accessor   = ["?"] ("." name | "[" expression "]")
 */
export class ExpressionParser {
  readonly #template: string;
  readonly #text: string;
  readonly #start: number;
  readonly #isCutShort: boolean;
  #at: number;

  constructor(template: string, start: number) {
    this.#template = template;
    // The text is cut at the longest expression and its closing brace, so that a huge expression is refused without
    // being read.
    this.#text = template.slice(0, start + MAX_EXPRESSION_LENGTH + 1);
    this.#isCutShort = this.#text.length - start > MAX_EXPRESSION_LENGTH;
    this.#start = start;
    this.#at = start;
  }

  toEnd(): Expression {
    if (this.#isCutShort) throw this.#tooLong();
    const expression = this.#expression(1);
    if (this.#peek() !== undefined) throw this.#expected("the end of the expression");
    return expression;
  }

  toClosingBrace(): { expression: Expression; end: number } {
    const expression = this.#expression(1);
    this.#require("}", "a closing brace");
    return { expression, end: this.#at };
  }

  #expression(depth: number): Expression {
    if (depth > MAX_NESTING) throw this.#tooDeep();
    if (this.#peek() === "'") return this.#string();

    const start = this.#at;
    const digits = this.#match(NUMBER);
    if (digits !== undefined) return this.#number(digits, start);

    const name = this.#match(NAME);
    if (name === undefined) throw this.#expected("a value or a function");
    const keyword = KEYWORDS.get(name.toLowerCase());
    if (keyword !== undefined) return this.#literal(keyword, start);
    if (!this.#take("(")) throw this.#expected("a function call or a string in single quotes", start);

    const root: FunctionCall = { kind: "call", name, args: this.#arguments(depth), ...this.#spanFrom(start) };
    const accessors = this.#accessors(start, depth);
    return accessors.length === 0 ? root : { kind: "path", root, accessors, ...this.#spanFrom(start) };
  }

  #string(): Literal {
    const start = this.#at;
    const quoted = this.#match(STRING);
    if (quoted === undefined) throw this.#expected("a closing quote", this.#text.length);
    return this.#literal(quoted.slice(1, -1).replaceAll("''", "'"), start);
  }

  #number(digits: string, start: number): Literal {
    try {
      return this.#literal(fromNumeric(/[.e]/i.test(digits) ? Number(digits) : BigInt(digits)), start);
    } catch (error) {
      throw withPosition(error, start, "Reading the number");
    }
  }

  #arguments(depth: number): Expression[] {
    const args: Expression[] = [];
    if (this.#take(")")) return args;
    do args.push(this.#expression(depth + 1));
    while (this.#take(","));
    this.#require(")", "a comma or a closing parenthesis");
    return args;
  }

  #accessors(pathStart: number, depth: number): Accessor[] {
    const accessors: Accessor[] = [];
    for (let next = this.#peek(); next === "?" || next === "." || next === "["; next = this.#peek()) {
      const start = this.#at;
      const owner = this.#spanFrom(pathStart).source;
      const isOptional = this.#take("?");
      const key = this.#take(".") ? this.#propertyName() : this.#index(depth);
      accessors.push({ start, owner, isOptional, key });
    }
    return accessors;
  }

  #propertyName(): Literal {
    this.#match(SPACE);
    const start = this.#at;
    const name = this.#match(NAME);
    if (name === undefined) throw this.#expected("the name of a property");
    return this.#literal(name, start);
  }

  #index(depth: number): Expression {
    this.#require("[", "a dot or an opening bracket");
    const key = this.#expression(depth + 1);
    this.#require("]", "a closing bracket");
    return key;
  }

  #literal(value: Json, start: number): Literal {
    return { kind: "literal", value, ...this.#spanFrom(start) };
  }

  #spanFrom(start: number): SourceSpan {
    return { start, source: quote(this.#template, start, this.#at).trimEnd() };
  }

  /** The next character that is not white space. */
  #peek(): string | undefined {
    this.#match(SPACE);
    return this.#text[this.#at];
  }

  #take(character: string): boolean {
    if (this.#peek() !== character) return false;
    this.#at++;
    return true;
  }

  #require(character: string, description: string): void {
    if (!this.#take(character)) throw this.#expected(description);
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #expected(what: string, position = this.#at): ExpressionError {
    const reachedLimit = this.#isCutShort && Math.max(position, this.#at) === this.#text.length;
    return reachedLimit ? this.#tooLong() : syntaxError(this.#template, this.#start, position, what);
  }

  #tooLong(): ExpressionError {
    return new ExpressionError(this.#start, {
      code: "too-long",
      problem: `The expression is longer than ${formatNumber(MAX_EXPRESSION_LENGTH)} characters.`,
      mend: "Shorten it, or split it into several.",
    });
  }

  #tooDeep(): ExpressionError {
    return new ExpressionError(this.#at, {
      code: "too-deep",
      problem: `The expression nests deeper than ${MAX_NESTING} levels.`,
      mend: "Flatten it: and(), or(), concat() and coalesce() take any number of arguments.",
    });
  }
}

/** Explains why the expression that begins at `start` cannot go on at `position`. */
function syntaxError(template: string, start: number, position: number, expected: string): ExpressionError {
  const rest = template.slice(position);
  const quoted = quote(template, position, position + 1);
  const found = quoted === rest.charAt(0) ? describeFirst(rest) : `text from ${quoted}`;
  const problem = `Expected ${expected}, but found ${found}.`;
  const mend = curlyQuoteFix(template, start, position) ?? COMMON_MISTAKES.find(([pattern]) => pattern.test(rest))?.[1];
  return new ExpressionError(position, { code: "syntax", problem, mend: mend ?? generalFix(start, position) });
}

function describeFirst(text: string): string {
  const code = text.codePointAt(0);
  if (code === undefined) return "the end of the text";
  if (CURLY_QUOTE.test(text.charAt(0))) return "a curly quote";
  if (text.startsWith('"')) return "a double quote";
  const isPrintableAscii = /^[!-~]/.test(text);
  return isPrintableAscii ? `"${text[0]}"` : `the character U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
}

/**
 * A curly quote that was meant to close a string makes the parser fail only further on. So all the text up to the error
 * is searched for such a quote.
 */
function curlyQuoteFix(template: string, start: number, position: number): string | undefined {
  const offset = template.slice(start, position + 1).search(CURLY_QUOTE);
  if (offset === -1) return undefined;
  return (
    `The curly quote at character ${start + offset + 1} cannot open or close a string. ` +
    "Word and blogs put those in: retype the quotes as straight ones (')."
  );
}

function generalFix(start: number, position: number): string {
  const mayBePlainText = position === start;
  return mayBePlainText
    ? "Write a call such as triggerBody() there, or double the @ to have it as plain text."
    : "Check the quotes, commas and brackets up to there.";
}
