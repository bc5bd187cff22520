import { ExactNumber, type Json } from "../../core/json.ts";

/** What a number, or the place of an item, is counted as. */
const SLOT_SIZE = 8;
/** What an object or an array takes in memory beside its items, with its measure here. */
const OVERHEAD = 128;

/** An empty one is not remembered, and so counts wherever it stands. */
const SIZE_OF_EMPTY = 32;

export interface ValueSize {
  /** About the length of its JSON. */
  size: number;
  depth: number;
}

/** Measures values that share their parts, each part once. */
export class SizeMeter {
  /** Of all that was measured, with each object and array counted once. */
  total = 0;
  /** How many values it has looked at. */
  visited = 0;
  /** Not a `WeakMap`, which stalls for many seconds once it has some millions of entries. */
  readonly #known = new Map<object, ValueSize>();
  /** For an array that began as a copy: the measure of its first items. */
  readonly #starts = new WeakMap<object, ValueSize & { count: number }>();

  /** `copy` will only grow. The items that it shares with `original` are not counted again. */
  noteCopy(copy: Json[], original: Json[]): void {
    const known = this.#known.get(original);
    const start = known ? { ...known, count: original.length } : this.#starts.get(original);
    if (start) this.#starts.set(copy, start);
  }

  of(value: Json): ValueSize {
    this.visited++;
    if (typeof value === "object" && value !== null && !(value instanceof ExactNumber)) {
      return this.#known.get(value) ?? this.#ofItems(value);
    }
    const size = typeof value === "string" ? Math.max(value.length, SLOT_SIZE) : SLOT_SIZE;
    this.total += size;
    return { size, depth: 0 };
  }

  #ofItems(owner: object): ValueSize {
    const items: Json[] = Array.isArray(owner) ? owner : [...Object.keys(owner), ...Object.values(owner)];
    if (items.length === 0) {
      this.total += SIZE_OF_EMPTY;
      return { size: SLOT_SIZE, depth: 1 };
    }
    const { count, size, depth } = this.#starts.get(owner) ?? { count: 0, size: SLOT_SIZE, depth: 1 };
    const whole = { size, depth };
    for (const item of items.slice(count)) {
      const { size, depth } = this.of(item);
      whole.size += size;
      whole.depth = Math.max(whole.depth, depth + 1);
    }
    this.total += OVERHEAD + SLOT_SIZE * items.length;
    this.#known.set(owner, whole);
    return whole;
  }
}
