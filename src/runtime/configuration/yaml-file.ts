import {
  type Alias,
  type Document,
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
import { ExactNumber } from "../../core/json.ts";
import { remembered } from "../../core/remembered.ts";
import { type FilePosition, type SettingError, type SettingPath, settingError } from "./error.ts";
import { explainYamlError, LOCAL_ERRORS } from "./yaml-errors.ts";

/** Bounds the aliases in a file, and what a few nested ones can expand to. */
const MAX_ALIASES = 1_000;
const TOO_MANY_ALIASES = `The aliases cannot be expanded. Use at most ${MAX_ALIASES}, and merge only maps with <<.`;
const DECIMAL_INTEGER = /^-?[1-9]\d*$/;

/** Of a key that is there twice, the first counts. */
const pairsByName = remembered(
  (map: YAMLMap) => new Map(map.items.toReversed().map((pair) => [nameOf(pair.key), pair])),
);

/** A parsed YAML file that knows where each of its values stands. */
export class YamlFile {
  readonly mistakes: SettingError[] = [];
  readonly name: string;
  readonly #lines = new LineCounter();
  readonly #document: Document;
  /** What each alias stands for. The parser would search the whole file for each. */
  readonly #anchored = new Map<Alias, unknown>();
  #hasShape = true;

  constructor(name: string, content: string) {
    // In YAML a lone carriage return ends a line, but not to this parser.
    const text = content.replace(/\r\n?/g, "\n");
    this.name = name;
    this.#document = parseDocument(text, {
      lineCounter: this.#lines,
      merge: true,
      stringKeys: true,
      prettyErrors: false,
      // The parser compares each key with every other, which takes minutes in a large file.
      uniqueKeys: false,
    });
    this.#checkSyntax(text);
    this.#checkKeys();
    this.#checkAliases();
    this.#keepDigits();
  }

  /** False when the syntax is so broken that any word on the settings would be a guess. */
  get hasShape(): boolean {
    return this.#hasShape;
  }

  /** The value at `path` as plain data, with any change made to its scalars. */
  value(path: SettingPath): unknown {
    const { value } = this.find(path);
    return isNode(value) ? value.toJS(this.#document, { maxAliasCount: MAX_ALIASES + 1 }) : {};
  }

  /** The keys of the map at `path`, if it is one. */
  keys(path: SettingPath): string[] {
    const { value } = this.find(path);
    return isMap(value) ? value.items.map(({ key }) => String(key)) : [];
  }

  /** Every scalar that the value at `path` is made of, keys aside. */
  scalars(path: SettingPath): Scalar[] {
    const nodes = new Set([this.find(path).value]);
    // A set's iterator also reaches what is added on the way, and reaches it once, however many aliases lead there.
    for (const node of nodes) {
      if (!isCollection(node)) continue;
      for (const item of node.items) nodes.add(this.#resolve(isPair(item) ? item.value : item));
    }
    return [...nodes].filter((node) => isScalar(node));
  }

  /** The nodes at the end of `path`. For a path that leaves the file, `key` is the last one on its way. */
  find(path: SettingPath): { key: unknown; value: unknown } {
    let found: { key: unknown; value: unknown } = { key: undefined, value: this.#document.contents };
    for (const step of path) found = this.#child(found.value, step) ?? { key: found.key, value: undefined };
    return { key: found.key, value: this.#resolve(found.value) };
  }

  positionOf(node: unknown): FilePosition {
    return this.#placeAt(isNode(node) ? (node.range?.[0] ?? 0) : 0);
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

  #placeAt(offset: number): FilePosition {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.name, line, column: col };
  }

  #checkSyntax(text: string): void {
    // To the parser an unknown tag is only a warning, but it would silently cut the first word off a value.
    const unknownTags = this.#document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED");
    const errors = [...this.#document.errors, ...unknownTags].sort((a, b) => a.pos[0] - b.pos[0]);
    for (const { code, pos } of errors) {
      const [offset] = pos;
      const place = this.#placeAt(offset);
      const isEcho = !this.#hasShape && !LOCAL_ERRORS.has(code);
      if (!LOCAL_ERRORS.has(code)) this.#hasShape = false;
      if (isEcho || this.mistakes.at(-1)?.line === place.line) continue;
      this.mistakes.push(settingError(place, [], explainYamlError(code, text, offset)));
    }
  }

  #checkKeys(): void {
    visit(this.#document, {
      Map: (_role, map) => {
        for (const pair of map.items) {
          const name = nameOf(pair.key);
          // Zod would drop this key without a word, and with it a whole source or route.
          if (name === "__proto__") this.#giveUp(pair.key, "This name cannot be used. Choose another.");
          if (name === undefined || pairsByName(map).get(name) === pair) continue;
          this.mistakes.push(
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
          this.#giveUp(
            alias,
            "YAML reads a leading * as an alias, and no anchor above has this name. Add the anchor, or put the value in double quotes.",
          );
        } else if (ancestors.includes(anchored)) {
          this.#giveUp(alias, "This alias is inside the value that it repeats. Write the value out.");
        }
      },
    });
    if (this.#hasShape && !this.#canExpand()) this.#giveUp(this.#document.contents, TOO_MANY_ALIASES);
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

  #keepDigits(): void {
    for (const scalar of this.scalars([])) {
      const isRounded = typeof scalar.value === "number" && !Number.isSafeInteger(scalar.value);
      if (isRounded && scalar.source?.match(DECIMAL_INTEGER)) scalar.value = new ExactNumber(scalar.source);
    }
  }

  #giveUp(node: unknown, message: string): void {
    this.mistakes.push(settingError(this.positionOf(node), [], message));
    this.#hasShape = false;
  }
}

function nameOf(key: unknown): string | undefined {
  return isScalar(key) ? key.source : undefined;
}
