import type { Clock } from "../../core/clock.ts";
import { shortDigest } from "../../core/digest.ts";
import { asName, isJsonObject, type Json, type JsonObject, setMember, writeJson } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { TimeSlice } from "../../core/time-slice.ts";
import type { Scope, Template } from "../../wdl/expressions/index.ts";
import { sortableVersion } from "../../wdl/rows/versions.ts";
import type { Item } from "../shared/changes/feed.ts";
import { evaluate, scopeOf, wrongValue } from "./evaluate.ts";
import type { PollSettings } from "./settings.ts";

const SHARED_SUBJECT = "Another item on its page has the same subject. Make the subject setting tell them apart.";

/** Names and stamps the rows of one read. */
export class ItemReader {
  readonly #settings: PollSettings;
  readonly #clock: Clock;
  readonly #ignored: string[][];
  /** The subjects so far whose stamps have no order. */
  readonly #met = new Set<string>();

  constructor(settings: PollSettings, clock: Clock) {
    this.#settings = settings;
    this.#clock = clock;
    this.#ignored = settings.ignore.map((path) => path.toLowerCase().split("/"));
  }

  async read(rows: Json[]): Promise<Item[]> {
    const stampsOnPage = new Map<string, string>();
    const slice = new TimeSlice(this.#clock);
    const items: Item[] = [];
    for (const row of rows) {
      if (slice.isOver) await slice.rest();
      const item = this.#unlessMet(row, stampsOnPage);
      if (item) items.push(item);
    }
    return items;
  }

  /** Of two states with no order, only the first is given. Otherwise they would take turns at being news for ever. */
  #unlessMet(row: Json, stampsOnPage: Map<string, string>): Item | undefined {
    const item = this.#itemOf(row);
    if (sortableVersion(item.stamp) !== null) return item;
    if (this.#met.has(item.id)) {
      const isRival = (stampsOnPage.get(item.id) ?? item.stamp) !== item.stamp;
      return isRival ? this.#anonymous(row, SHARED_SUBJECT) : undefined;
    }
    // The copy frees the text of the page, of which an id may be a slice.
    this.#met.add(structuredClone(item.id));
    stampsOnPage.set(item.id, item.stamp);
    return item;
  }

  #itemOf(row: Json): Item {
    const scope = scopeOf(row, this.#clock);
    const subject = readName("subject", this.#settings.subject, scope);
    if (subject.name === undefined) {
      return this.#anonymous(row, `The item has no subject. ${subject.defect ?? "Check the subject setting."}`);
    }
    const { name: version, defect } = readName("version", this.#settings.version, scope);
    const stamp = version ?? this.#hash(row);
    return { kind: "item", id: subject.name, stamp, version, readAt: this.#clock.now(), defect, body: () => row };
  }

  /** It is known by its content, and so is parked once. */
  #anonymous(row: Json, defect: string): Item {
    const stamp = this.#hash(row);
    return { kind: "item", id: stamp, stamp, isAnonymous: true, defect, body: () => row };
  }

  #hash(row: Json): string {
    return `#${shortDigest(writeJson(essenceOf(row, this.#ignored)))}`;
  }
}

function readName(
  key: string,
  template: Template | undefined,
  scope: Scope,
): { name?: string | undefined; defect?: string } {
  try {
    const value = template ? evaluate(key, template, scope) : null;
    const name = asName(value);
    if (name !== undefined || value === null || value === "") return { name };
    return { defect: wrongValue(key, value, "text or a number").message };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { defect: error.message };
  }
}

/** The value with its keys in order, and without the fields at these paths. A path passes through lists. */
function essenceOf(value: Json, ignored: string[][]): Json {
  if (Array.isArray(value)) return value.map((item) => essenceOf(item, ignored));
  if (!isJsonObject(value)) return value;
  const essence: JsonObject = {};
  for (const key of Object.keys(value).sort()) {
    const below = ignored.filter(([first]) => first === key.toLowerCase()).map((path) => path.slice(1));
    if (below.every((path) => path.length > 0)) setMember(essence, key, essenceOf(value[key] ?? null, below));
  }
  return essence;
}
