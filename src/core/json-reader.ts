// A JSON reader for payloads from outside. JSON.parse will not do: it rounds 64-bit numbers, and quotes the payload in
// its errors. The libraries that keep all digits recurse without a limit, and let a `__proto__` key set the prototype.
import { setImmediate as nextTurn } from "node:timers/promises";
import { ExactNumber, type Json, type JsonObject, setMember } from "./json.ts";
import { Problem } from "./problem.ts";

export const MAX_JSON_DEPTH = 128;

/** Notes the text that each object and array was read from, so that a part can be passed on unchanged. */
export class JsonSpans {
  // Arrays are used because a body can have millions of objects, and building a Map of them would take longer than
  // reading the JSON. `#bounds` has a start and an end offset for each value.
  readonly #values: Json[] = [];
  readonly #bounds: number[] = [];
  #text = "";

  add(value: Json, text: string, start: number, end: number): void {
    this.#text = text;
    this.#values.push(value);
    this.#bounds.push(start, end);
  }

  /** The original text of each given object or array. Values that the reader did not make are left out. */
  textsOf(values: Json[]): Map<Json, string> {
    const wanted = new Set(values);
    const texts = new Map<Json, string>();
    this.#values.forEach((value, index) => {
      if (wanted.has(value)) texts.set(value, this.#text.slice(this.#bounds[2 * index], this.#bounds[2 * index + 1]));
    });
    return texts;
  }
}

/** Reads JSON exactly. Throws a problem, `malformed-json` or `too-deep`, that gives the line and column. */
export function readJson(text: string, spans?: JsonSpans): Json {
  return new JsonReader(text, spans).read(Number.POSITIVE_INFINITY) ?? null;
}

/** Like `readJson`, but yields to the event loop as it goes. For very long text. */
export async function readJsonInTurns(text: string): Promise<Json> {
  const reader = new JsonReader(text, undefined);
  for (;;) {
    const value = reader.read(CHARACTERS_PER_TURN);
    if (value !== undefined) return value;
    await nextTurn();
  }
}

/** An array or an object whose end has not been read yet. In an object, the next value belongs under `key`. */
interface OpenContainer {
  value: Json[] | JsonObject;
  start: number;
  key: string;
}

const CHARACTERS_PER_TURN = 2 ** 18;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these characters inside a string
const PLAIN_CHARACTERS = /[^"\\\u0000-\u001f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
/** Common mistakes in JSON, recognised by the text at which the reader stopped, each with its fix. */
const COMMON_MISTAKES: [start: RegExp, mend: string][] = [
  [/^```/, "Remove the Markdown code fence."],
  [/^\/[/*]/, "Remove the comment."],
  [/^(?:NaN|-?Infinity)/, "JSON has no NaN or Infinity: write null."],
  [/^['‘“”]/, "Use straight double quotes."],
];

class JsonReader {
  readonly #text: string;
  readonly #spans: JsonSpans | undefined;
  readonly #open: OpenContainer[] = [];
  #at = 0;

  constructor(text: string, spans: JsonSpans | undefined) {
    this.#text = text;
    this.#spans = spans;
  }

  /** Reads about `length` more characters. Gives the whole value if the text has ended, and otherwise undefined. */
  read(length: number): Json | undefined {
    for (const pauseAt = this.#at + length; this.#at <= pauseAt; ) {
      let value = this.#value();
      while (value !== undefined && this.#open.length > 0) value = this.#add(value);
      if (value === undefined) continue;
      if (this.#peek() !== undefined) throw this.#expected("nothing after the value");
      return value;
    }
    return undefined;
  }

  /**
   * Reads the next value. Undefined if that is an array or an object, which is now open and whose first value comes
   * next.
   */
  #value(): Json | undefined {
    switch (this.#peek()) {
      case '"':
        return this.#string();
      case "{":
      case "[":
        return this.#begin();
      case "t":
        return this.#word("true", true);
      case "f":
        return this.#word("false", false);
      case "n":
        return this.#word("null", null);
      default:
        return this.#number();
    }
  }

  #begin(): Json | undefined {
    if (this.#open.length === MAX_JSON_DEPTH) {
      throw new Problem({
        code: "too-deep",
        status: 400,
        problem: `The JSON nests deeper than ${MAX_JSON_DEPTH} levels at ${this.#position()}.`,
        mend: "Flatten it.",
      });
    }
    const start = this.#at++;
    const isObject = this.#text[start] === "{";
    const value = isObject ? {} : [];
    if (this.#take(isObject ? "}" : "]")) return this.#end(value, start);
    this.#open.push({ value, start, key: isObject ? this.#key() : "" });
    return undefined;
  }

  /** Adds a value to the innermost open array or object. Gives that array or object if it ends here. */
  #add(item: Json): Json | undefined {
    const open = this.#open[this.#open.length - 1] as OpenContainer;
    const { value } = open;
    const isArray = Array.isArray(value);
    if (isArray) value.push(item);
    else setMember(value, open.key, item);
    if (this.#take(",")) {
      if (!isArray) open.key = this.#key();
      return undefined;
    }
    if (!this.#take(isArray ? "]" : "}")) throw this.#expected(`a comma or a closing ${isArray ? "bracket" : "brace"}`);
    this.#open.pop();
    return this.#end(value, open.start);
  }

  #end(value: Json, start: number): Json {
    this.#spans?.add(value, this.#text, start, this.#at);
    return value;
  }

  #key(): string {
    if (this.#peek() !== '"') throw this.#expected("a name in double quotes");
    const key = this.#string();
    if (!this.#take(":")) throw this.#expected("a colon");
    return key;
  }

  #string(): string {
    const start = this.#at++;
    let escaped = false;
    this.#skip(PLAIN_CHARACTERS);
    while (this.#text[this.#at] !== '"') {
      if (!this.#skip(ESCAPE)) throw this.#expected("a closing quote or an escape such as \\n");
      escaped = true;
      this.#skip(PLAIN_CHARACTERS);
    }
    const end = this.#at++;
    return escaped ? JSON.parse(this.#text.slice(start, end + 1)) : this.#text.slice(start + 1, end);
  }

  #number(): Json {
    const start = this.#at;
    if (!this.#skip(NUMBER)) throw this.#expected("a value");
    const text = this.#text.slice(start, this.#at);
    const number = Number(text);
    const isExact = String(number) === text && Math.abs(number) <= Number.MAX_SAFE_INTEGER;
    return isExact ? number : new ExactNumber(text);
  }

  #word(word: string, value: Json): Json {
    if (!this.#text.startsWith(word, this.#at)) throw this.#expected("a value");
    this.#at += word.length;
    return value;
  }

  /** The next character that is not white space. */
  #peek(): string | undefined {
    let next = this.#text[this.#at];
    while (next === " " || next === "\n" || next === "\r" || next === "\t") next = this.#text[++this.#at];
    return next;
  }

  #take(character: string): boolean {
    if (this.#peek() !== character) return false;
    this.#at++;
    return true;
  }

  #skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }

  #position(): string {
    let line = 1;
    let lineStart = 0;
    for (let end = this.#text.indexOf("\n"); end >= 0 && end < this.#at; end = this.#text.indexOf("\n", lineStart)) {
      line++;
      lineStart = end + 1;
    }
    return `line ${line}, column ${this.#at - lineStart + 1}`;
  }

  #expected(what: string): Problem {
    const ends = this.#at >= this.#text.length ? ", where it ends" : "";
    return new Problem({
      code: "malformed-json",
      status: 400,
      problem: `The JSON is malformed at ${this.#position()}${ends}.`,
      mend: this.#commonMistakeFix() ?? `It needs ${what} there.`,
    });
  }

  #commonMistakeFix(): string | undefined {
    const [before, rest] = [this.#text.slice(0, this.#at), this.#text.slice(this.#at)];
    if (/^[\]}]/.test(rest) && before.trimEnd().endsWith(",")) return "Remove the comma before the closing bracket.";
    return COMMON_MISTAKES.find(([start]) => start.test(rest))?.[1];
  }
}
