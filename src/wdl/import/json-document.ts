// Reads JSON as Microsoft's services accept it, with comments, trailing commas and raw line breaks in strings, and
// finds the line and column of each value.

import { printParseErrorCode, visit } from "jsonc-parser";
import { getOrMake } from "../../core/collections.ts";
import { type Json, type JsonObject, setMember } from "../../core/json.ts";
import { MAX_JSON_DEPTH, readJson } from "../../core/json-reader.ts";
import { Problem, type ProblemDetails } from "../../core/problem.ts";
import type { ExportLocation, JsonPath } from "../definitions/model.ts";
import { byName } from "../definitions/values.ts";
import { undefinedOn } from "../expressions/error.ts";
import { replaceEach } from "../expressions/values/search.ts";
import { ImportBudget } from "./limits.ts";

export interface JsonDocument {
  value: Json;
  /**
   * The position of the key at this path. If the text lacks that key, the position of its nearest ancestor. Keys match
   * in any letter case.
   */
  positionOf(path: JsonPath): TextPosition;
}

type TextPosition = Pick<ExportLocation, "line" | "column">;

/**
 * Where each JSON value is in the text. Values are numbered in order of appearance, and that number indexes all three
 * arrays. A tree of objects would take many times the memory of the text.
 */
interface Outline {
  /** The offset of each value's key, or of the value itself if it has no key. */
  offsets: number[];
  keys: (string | undefined)[];
  /** For each value, the number of the first value that comes after it and all of its contents. */
  ends: number[];
}

type FindChild = (key: string | number) => number | undefined;

const OPTIONS = { allowTrailingComma: true };
const STRING_COMMENT_OR_ODD_SPACE = /"[^"]*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[^\S\t\n\r ]+|\s{256}\s*/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these characters inside a string
const CONTROL = /[\u0000-\u001f]+/g;
/** Things that people save by mistake in place of an export, and how to recognise each. */
const NOT_JSON_SIGNS: [sign: RegExp, cause: string][] = [
  [/^\s*$/, "the file is empty"],
  [/^\s*</, "the file is a web page or XML"],
  [/^\s*```/, "a Markdown code fence is around it"],
  [/^version https:\/\/git-lfs/, "the file is a Git LFS pointer"],
];

export class MalformedDocument extends Problem {
  readonly position: TextPosition;

  constructor(position: TextPosition, details: ProblemDetails) {
    super(details);
    this.position = position;
  }
}

export function readDocument(text: string, budget = new ImportBudget()): JsonDocument {
  budget.takeText(text);
  const masked = mask(text);
  let locate: JsonDocument["positionOf"] | undefined;
  return {
    value: build(text, masked),
    positionOf(path) {
      locate ??= locatorFor(text, masked);
      return locate(path);
    },
  };
}

/** Reads JSON that is kept in a string. Undefined if the string is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  return undefinedOn(MalformedDocument, () => readDocument(text).value);
}

/**
 * Replaces with spaces what the parser would refuse: raw line breaks in strings, and no-break spaces copied from a web
 * page.
 */
function mask(text: string): string {
  // Escaped quotes and backslashes are hidden first, so that the pattern for a string can be simple. A pattern that
  // handled escapes would overflow the stack on a string with millions of them.
  return replaceEach(text.replace(/\\["\\]/g, "__"), STRING_COMMENT_OR_ODD_SPACE, ({ 0: token, index }) => {
    if (token.startsWith('"')) return text.slice(index, index + token.length).replace(CONTROL, blank);
    if (token.startsWith("/")) return token;
    // A long run of white space becomes a comment of the same length, which is faster to parse: the parser copies white
    // space character by character, but skips a comment.
    return token.length < 4 ? blank(token) : `/*${blank(token.slice(4))}*/`;
  });
}

function blank({ length }: string): string {
  return " ".repeat(length);
}

/**
 * Parses `masked` for the structure, and takes keys and values from the same offsets in `text`, where strings are
 * unaltered.
 */
function build(text: string, masked: string): Json {
  const top: Json[] = [];
  const open: (Json[] | JsonObject)[] = [];
  let key = "";
  function add(value: Json): void {
    const owner = open.at(-1) ?? top;
    if (Array.isArray(owner)) owner.push(value);
    else setMember(owner, key, value);
  }
  function begin(container: Json[] | JsonObject, offset: number): void {
    add(container);
    if (open.push(container) > MAX_JSON_DEPTH) throw tooDeep(positionsIn(text)(offset));
  }
  function literalAt(offset: number, length: number): Json {
    const written = text.slice(offset, offset + length);
    if (written[0] === '"' && !written.includes("\\")) return written.slice(1, -1);
    return readJson(written.replace(CONTROL, (raw) => JSON.stringify(raw).slice(1, -1)));
  }

  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: (offset) => begin({}, offset),
    onArrayBegin: (offset) => begin([], offset),
    onObjectEnd: () => open.pop(),
    onArrayEnd: () => open.pop(),
    onObjectProperty: (_, offset, length) => {
      key = String(literalAt(offset, length));
    },
    onLiteralValue: (_, offset, length) => add(literalAt(offset, length)),
    onError: (code, offset) => {
      throw malformed(causeOf(printParseErrorCode(code), text), positionsIn(text)(offset));
    },
  };
  visit(masked, visitor, OPTIONS);
  return top[0] ?? null;
}

function causeOf(code: string, text: string): string {
  const mistake = NOT_JSON_SIGNS.find(([sign]) => sign.test(text));
  if (mistake) return mistake[1];
  return code === "InvalidSymbol"
    ? "a word or sign outside double quotes"
    : code.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

function malformed(cause: string, position: TextPosition): MalformedDocument {
  return new MalformedDocument(position, {
    code: "malformed-json",
    problem: `The JSON is malformed at line ${position.line}, column ${position.column}: ${cause}.`,
    mend: "Fix it there, or export the flow again.",
  });
}

function tooDeep(position: TextPosition): MalformedDocument {
  const problem = `The JSON nests deeper than ${MAX_JSON_DEPTH} levels.`;
  return new MalformedDocument(position, { code: "too-deep", problem, mend: "Flatten it." });
}

/**
 * Makes `positionOf`. Offsets come from parsing `masked`, and lines are counted in `text`, which has the same length.
 */
function locatorFor(text: string, masked: string): (path: JsonPath) => TextPosition {
  const outline = outlineOf(masked);
  const positionAt = positionsIn(text);
  const finders = new Map<number, FindChild>();
  return (path) => {
    let owner = 0;
    for (const key of path) {
      const child = getOrMake(finders, owner, () => childFinderFor(owner, outline))(key);
      if (child === undefined) break;
      owner = child;
    }
    return positionAt(outline.offsets[owner] ?? 0);
  };
}

function outlineOf(text: string): Outline {
  const outline: Outline = { offsets: [], keys: [], ends: [] };
  const { offsets, keys, ends } = outline;
  const open: number[] = [];
  let member: { key: string; offset: number } | undefined;
  function add(offset: number): number {
    keys.push(member?.key);
    ends.push(offsets.push(member?.offset ?? offset));
    member = undefined;
    return offsets.length - 1;
  }
  function begin(offset: number): void {
    open.push(add(offset));
  }
  function end(): void {
    ends[open.pop() ?? 0] = offsets.length;
  }

  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty: (key, offset) => {
      member = { key, offset };
    },
    onLiteralValue: (_, offset) => add(offset),
  };
  visit(text, visitor, OPTIONS);
  return outline;
}

function childFinderFor(owner: number, { keys, ends }: Outline): FindChild {
  const children: number[] = [];
  for (let child = owner + 1; child < (ends[owner] ?? 0); child = ends[child] ?? Infinity) children.push(child);
  if (keys[owner + 1] === undefined) return (key) => (typeof key === "number" ? children[key] : undefined);
  const named = byName(children.map((child) => ({ name: keys[child] ?? "", child })));
  return (key) => (typeof key === "string" ? named(key)?.child : undefined);
}

/** Makes a function that gives the line and column of an offset in the text. */
function positionsIn(text: string): (offset: number) => TextPosition {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return (offset) => {
    const index = lastAtOrBefore(starts, offset);
    return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 };
  };
}

function lastAtOrBefore(ascending: number[], value: number): number {
  let [low, high] = [0, ascending.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle;
  }
  return low;
}
