// Reads and parses a YAML file, keeps the position of each value, and explains syntax errors.

import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import {
  type Alias,
  type Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  visit,
  type YAMLMap,
} from "yaml";
import { memoised } from "../../core/collections.ts";
import { ExactNumber, isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";
import { decodeUtf8 } from "../../core/text-encoding.ts";
import { type FilePosition, fileProblem, type SettingError, type SettingPath, settingError } from "./errors.ts";

/** Limits both the number of aliases in a file, and how far nested aliases can expand. */
const MAX_ALIASES = 1_000;
const TOO_MANY_ALIASES = `The aliases cannot be expanded. Use at most ${MAX_ALIASES}, and merge only maps with <<.`;
const DECIMAL_INTEGER = /^-?[1-9]\d*$/;

const MAX_FILE_BYTES = 2 ** 20;

const BAD_INDENT =
  "This line does not fit under the ones above it. Give keys of one level the same indentation, and quote a value that holds a colon and a space.";

const MESSAGES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "A backslash starts an escape inside double quotes. Double it, or use single quotes.",
  BAD_INDENT,
  BAD_SCALAR_START: "YAML does not let a value start with this character. Put the value in double quotes.",
  BLOCK_AS_IMPLICIT_KEY: BAD_INDENT,
  MISSING_CHAR: "Something is missing here. Look for an unclosed quote or bracket, or a lost comma, colon or space.",
  MULTILINE_IMPLICIT_KEY: BAD_INDENT,
  MULTIPLE_DOCS: "A second YAML document starts here. Remove the --- line.",
  NON_STRING_KEY: "A key has to be text. If this is a value that starts with a bracket, put it in double quotes.",
  RESOURCE_EXHAUSTION: "The YAML nests too deeply. Flatten it.",
  TAB_AS_INDENT: "YAML does not allow tabs for indentation. Use spaces.",
  TAG_RESOLVE_FAILED: "YAML reads a leading ! as a tag. Put the value in double quotes.",
};

/** After these errors the parser still knows the structure of the file, so the settings are still worth checking. */
const RECOVERABLE_ERRORS: ReadonlySet<ErrorCode> = new Set(["BAD_DQ_ESCAPE", "BAD_SCALAR_START", "TAG_RESOLVE_FAILED"]);

/** The pairs of a map by their keys. If a key is there twice, the first pair counts. */
const pairsByName = memoised((map: YAMLMap) => new Map(map.items.toReversed().map((pair) => [nameOf(pair.key), pair])));

/** A parsed YAML file that knows the line and column of each value. */
export class YamlFile {
  readonly errors: SettingError[] = [];
  readonly name: string;
  readonly #lines = new LineCounter();
  readonly #document: Document;
  /** The node that each alias stands for. The parser's own lookup would search the whole file for each alias. */
  readonly #anchored = new Map<Alias, unknown>();
  #isParsed = true;

  /** Throws a problem if the file cannot be read. Errors in its text are collected in `errors`. */
  static async read(path: string): Promise<YamlFile> {
    return new YamlFile(path, await readText(path));
  }

  constructor(name: string, content: string) {
    // By the YAML standard a lone carriage return ends a line. This parser does not know that, so it is given only line
    // feeds.
    const text = content.replace(/\r\n?/g, "\n");
    this.name = name;
    this.#document = parseDocument(text, {
      lineCounter: this.#lines,
      merge: true,
      stringKeys: true,
      prettyErrors: false,
      // The parser's check for repeated keys compares each key with every other, which takes minutes in a large file.
      // `#checkKeys` checks for them instead.
      uniqueKeys: false,
    });
    this.#checkSyntax(text);
    this.#checkKeys();
    this.#checkAliases();
    this.#keepLargeIntegersExact();
  }

  /** False if the syntax is so broken that the settings cannot be checked. */
  get isParsed(): boolean {
    return this.#isParsed;
  }

  /** The value at `path` as plain data, with any changes that have been made to its scalars. */
  value(path: SettingPath): unknown {
    const { value } = this.find(path);
    return isNode(value) ? value.toJS(this.#document, { maxAliasCount: MAX_ALIASES + 1 }) : {};
  }

  /** The whole file as plain data. Empty unless the file is a map. */
  settings(): JsonObject {
    const whole = this.value([]) as Json;
    return isJsonObject(whole) ? whole : {};
  }

  /** The keys of the map at `path`, if it is one. */
  keys(path: SettingPath): string[] {
    const { value } = this.find(path);
    return isMap(value) ? value.items.map(({ key }) => String(key)) : [];
  }

  /** Every scalar within the value at `path`, without the keys of maps. */
  scalars(path: SettingPath): Scalar[] {
    const nodes = new Set([this.find(path).value]);
    // The loop also visits the nodes that it adds to the set. Each is visited once, however many aliases lead to it.
    for (const node of nodes) {
      if (!isCollection(node)) continue;
      for (const item of node.items) nodes.add(this.#resolve(isPair(item) ? item.value : item));
    }
    return [...nodes].filter((node) => isScalar(node));
  }

  /** The key and value nodes at `path`. If the file lacks that path, `key` is the last key on the way that exists. */
  find(path: SettingPath): { key: unknown; value: unknown } {
    let found: { key: unknown; value: unknown } = { key: undefined, value: this.#document.contents };
    for (const step of path) found = this.#child(found.value, step) ?? { key: found.key, value: undefined };
    return { key: found.key, value: this.#resolve(found.value) };
  }

  positionOf(node: unknown): FilePosition {
    return this.#positionAt(isNode(node) ? (node.range?.[0] ?? 0) : 0);
  }

  #child(node: unknown, step: PropertyKey): { key: unknown; value: unknown } | undefined {
    const parent = this.#resolve(node);
    if (isSeq(parent) && typeof step === "number") return { key: parent.items[step], value: parent.items[step] };
    if (!isMap(parent)) return undefined;

    const pairs = pairsByName(parent);
    const merged = pairs.get("<<")?.value;
    const inherited = () => (isSeq(merged) ? merged.items : [merged]).map((base) => this.#child(base, step));
    return pairs.get(String(step)) ?? inherited().find(Boolean);
  }

  #resolve(node: unknown): unknown {
    return isAlias(node) ? this.#anchored.get(node) : node;
  }

  #positionAt(offset: number): FilePosition {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.name, line, column: col };
  }

  #checkSyntax(text: string): void {
    // An unknown tag counts as an error, though the parser only warns of it: in `!word rest`, the first word would be
    // silently lost.
    const unknownTags = this.#document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED");
    const errors = [...this.#document.errors, ...unknownTags].sort((a, b) => a.pos[0] - b.pos[0]);
    for (const { code, pos } of errors) {
      const [offset] = pos;
      const position = this.#positionAt(offset);
      const isFollowUp = !this.#isParsed && !RECOVERABLE_ERRORS.has(code);
      if (!RECOVERABLE_ERRORS.has(code)) this.#isParsed = false;
      if (isFollowUp || this.errors.at(-1)?.line === position.line) continue;
      this.errors.push(settingError(position, [], explainYamlError(code, text, offset)));
    }
  }

  #checkKeys(): void {
    visit(this.#document, {
      Map: (_role, map) => {
        for (const pair of map.items) {
          const name = nameOf(pair.key);
          // Zod would silently drop this key, and with it a whole source or route.
          if (name === "__proto__") this.#failParsing(pair.key, "This name cannot be used. Choose another.");
          if (name === undefined || pairsByName(map).get(name) === pair) continue;
          this.errors.push(
            settingError(this.positionOf(pair.key), [], "This key is here twice. Remove or rename one of the two."),
          );
        }
      },
    });
  }

  #checkAliases(): void {
    const anchors = new Map<string, Node>();
    visit(this.#document, {
      Value: (_role, node) => {
        if (node.anchor) anchors.set(node.anchor, node);
      },
      Alias: (_role, alias, ancestors) => {
        const anchored = anchors.get(alias.source);
        this.#anchored.set(alias, anchored);
        if (!anchored) {
          this.#failParsing(
            alias,
            "YAML reads a leading * as an alias, and no anchor above has this name. Add the anchor, or put the value in double quotes.",
          );
        } else if (ancestors.includes(anchored)) {
          this.#failParsing(alias, "This alias is inside the value that it repeats. Write the value out.");
        }
      },
    });
    if (this.#isParsed && !this.#canExpand()) this.#failParsing(this.#document.contents, TOO_MANY_ALIASES);
  }

  #canExpand(): boolean {
    if (this.#anchored.size > MAX_ALIASES) return false;
    try {
      this.value([]);
      return true;
    } catch {
      return false;
    }
  }

  #keepLargeIntegersExact(): void {
    for (const scalar of this.scalars([])) {
      const isRounded = typeof scalar.value === "number" && !Number.isSafeInteger(scalar.value);
      if (isRounded && scalar.source?.match(DECIMAL_INTEGER)) scalar.value = new ExactNumber(scalar.source);
    }
  }

  #failParsing(node: unknown, message: string): void {
    this.errors.push(settingError(this.positionOf(node), [], message));
    this.#isParsed = false;
  }
}

function nameOf(key: unknown): string | undefined {
  return isScalar(key) ? key.source : undefined;
}

/** Reads a settings file, or a file that a setting names. Throws a problem that says why the file cannot be read. */
export async function readText(path: string): Promise<string> {
  // `end` is inclusive, so this reads one byte past the limit, which shows whether the file is too large.
  const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES })).catch((error) => {
    throw fileProblem(path, "read", error);
  });
  if (bytes.length > MAX_FILE_BYTES) {
    throw unusable(`The file ${path} is larger than ${writeSize(MAX_FILE_BYTES)}.`, "Check that it is the right one.");
  }
  try {
    return decodeUtf8(bytes);
  } catch {
    throw unusable(`The file ${path} is not UTF-8 text.`, "Save it with the encoding UTF-8.");
  }
}

function unusable(problem: string, mend: string): Problem {
  return new Problem({ code: "file-unusable", problem, mend });
}

/** The parser's own messages are not shown: they use jargon, and quote the file, which may hold a secret. */
function explainYamlError(code: ErrorCode, text: string, offset: number): string {
  if (text[offset] === "@") {
    return `YAML does not let a value start with @. Put the whole expression in double quotes: "@triggerBody()?['id']".`;
  }
  if (text[offset - 1] === "$" && text[offset] === "{") {
    return `Inside [ ] or { }, YAML takes the braces of a variable for its own. Put it in double quotes: "\${NAME}".`;
  }
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1);
  if (line.startsWith("```")) return "This is a Markdown code fence. Remove the lines with ```.";
  if (line.includes("\u00a0")) {
    return "This line holds a no-break space, which web pages and Word put in. Retype its spaces.";
  }
  return MESSAGES[code] ?? "This is not valid YAML. Check the indentation, quotes and brackets here and just above.";
}
