// JSON.parse rounds 64-bit numbers and quotes the payload in its errors. The libraries that keep digits recurse
// without a limit and take a `__proto__` key for the prototype. Payloads come from outside, so we need all four.
import { ExactNumber, type Json, type JsonObject, setMember } from "./json.ts";
import { Problem } from "./problem.ts";

export const MAX_JSON_DEPTH = 128;

/** Notes the text that each object and array was read from, so that a part can be passed on unchanged. */
export class JsonSpans {
  // A body can have millions of them, and few are asked for. A Map of them all would take longer than the reading.
  readonly #values: Json[] = [];
  readonly #bounds: number[] = [];
  #text = "";

  add(value: Json, text: string, start: number, end: number): void {
    this.#text = text;
    this.#values.push(value);
    this.#bounds.push(start, end);
  }

  /** The texts of those of the values that were read, by value. */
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
  return new JsonReader(text, spans).document();
}

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these characters inside a string
const PLAIN_CHARACTERS = /[^"\\\u0000-\u001f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
/** What people write that JSON does not allow, by how it starts. */
const SLIPS: [start: RegExp, mend: string][] = [
  [/^```/, "Remove the Markdown code fence."],
  [/^\/[/*]/, "Remove the comment."],
  [/^(?:NaN|-?Infinity)/, "JSON has no NaN or Infinity: write null."],
  [/^['‘“”]/, "Use straight double quotes."],
];

class JsonReader {
  readonly #text: string;
  readonly #spans: JsonSpans | undefined;
  #at = 0;

  constructor(text: string, spans: JsonSpans | undefined) {
    this.#text = text;
    this.#spans = spans;
  }

  document(): Json {
    const value = this.#value(0);
    if (this.#peek() !== undefined) throw this.#expected("nothing after the value");
    return value;
  }

  #value(depth: number): Json {
    switch (this.#peek()) {
      case '"':
        return this.#string();
      case "{":
      case "[":
        return this.#container(depth + 1);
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

  #container(depth: number): Json {
    if (depth > MAX_JSON_DEPTH) {
      throw new Problem({
        code: "too-deep",
        status: 400,
        problem: `The JSON nests deeper than ${MAX_JSON_DEPTH} levels at ${this.#position()}.`,
        mend: "Flatten it.",
      });
    }
    const start = this.#at++;
    const value = this.#text[start] === "{" ? this.#members(depth) : this.#items(depth);
    this.#spans?.add(value, this.#text, start, this.#at);
    return value;
  }

  #members(depth: number): JsonObject {
    const object: JsonObject = {};
    if (this.#take("}")) return object;
    do {
      if (this.#peek() !== '"') throw this.#expected("a name in double quotes");
      const key = this.#string();
      if (!this.#take(":")) throw this.#expected("a colon");
      setMember(object, key, this.#value(depth));
    } while (this.#take(","));
    if (!this.#take("}")) throw this.#expected("a comma or a closing brace");
    return object;
  }

  #items(depth: number): Json[] {
    const items: Json[] = [];
    if (this.#take("]")) return items;
    do items.push(this.#value(depth));
    while (this.#take(","));
    if (!this.#take("]")) throw this.#expected("a comma or a closing bracket");
    return items;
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
    const lines = this.#text.slice(0, this.#at).split("\n");
    return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  }

  #expected(what: string): Problem {
    const ends = this.#at >= this.#text.length ? ", where it ends" : "";
    return new Problem({
      code: "malformed-json",
      status: 400,
      problem: `The JSON is malformed at ${this.#position()}${ends}.`,
      mend: this.#slip() ?? `It needs ${what} there.`,
    });
  }

  #slip(): string | undefined {
    const [before, rest] = [this.#text.slice(0, this.#at), this.#text.slice(this.#at)];
    if (/^[\]}]/.test(rest) && before.trimEnd().endsWith(",")) return "Remove the comma before the closing bracket.";
    return SLIPS.find(([start]) => start.test(rest))?.[1];
  }
}
