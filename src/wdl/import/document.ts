// JSON as Microsoft's services accept it: with comments, trailing commas and raw line breaks in strings.

import { printParseErrorCode, visit } from "jsonc-parser";
import { type Json, type JsonObject, setMember } from "../../core/json.ts";
import { MAX_JSON_DEPTH, readJson } from "../../core/json-reader.ts";
import { Problem, type ProblemDetails } from "../../core/problem.ts";
import type { JsonPath } from "../definitions/model.ts";
import { replaceEach } from "../expressions/values/search.ts";
import { ImportBudget } from "./allotment.ts";
import { locatorFor } from "./locator.ts";
import { positionsIn, type TextPosition } from "./text.ts";

export interface JsonDocument {
  value: Json;
  /** Of the value's key, or of the nearest one around it that the text has. Keys match in any letter case. */
  positionOf(path: JsonPath): TextPosition;
}

export class MalformedDocument extends Problem {
  readonly position: TextPosition;

  constructor(position: TextPosition, details: ProblemDetails) {
    super(details);
    this.position = position;
  }
}

const OPTIONS = { allowTrailingComma: true };
const STRING_COMMENT_OR_ODD_SPACE = /"[^"]*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[^\S\t\n\r ]+|\s{256}\s*/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these characters inside a string
const CONTROL = /[\u0000-\u001f]+/g;
/** What gets saved in place of an export. */
const NOT_JSON_SIGNS: [sign: RegExp, cause: string][] = [
  [/^\s*$/, "the file is empty"],
  [/^\s*</, "the file is a web page or XML"],
  [/^\s*```/, "a Markdown code fence is around it"],
  [/^version https:\/\/git-lfs/, "the file is a Git LFS pointer"],
];

export function readDocument(text: string, allotment = new ImportBudget()): JsonDocument {
  allotment.takeText(text);
  const masked = mask(text);
  let locate: JsonDocument["positionOf"] | undefined;
  return {
    value: build(text, masked),
    positionOf(path) {
      locate ??= locatorFor(text, masked, OPTIONS);
      return locate(path);
    },
  };
}

/** For JSON that is kept in a string. Undefined if it is none. */
export function valueOfText(text: string): Json | undefined {
  try {
    return readDocument(text).value;
  } catch (error) {
    if (error instanceof MalformedDocument) return undefined;
    throw error;
  }
}

/** Blanks what the parser would refuse: raw line breaks in strings, and the no-break spaces of a web page's indents. */
function mask(text: string): string {
  // Escaped quotes are hidden first: a pattern that steps over escapes overflows the stack in a string with millions.
  return replaceEach(text.replace(/\\["\\]/g, "__"), STRING_COMMENT_OR_ODD_SPACE, ({ 0: token, index }) => {
    if (token.startsWith('"')) return text.slice(index, index + token.length).replace(CONTROL, blank);
    if (token.startsWith("/")) return token;
    // The parser gathers white space a character at a time, and steps over a comment at once.
    return token.length < 4 ? blank(token) : `/*${blank(token.slice(4))}*/`;
  });
}

function blank({ length }: string): string {
  return " ".repeat(length);
}

/** The parser reads `masked`, which has the same offsets as `text`. */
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
