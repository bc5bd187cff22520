/** As `Map.groupBy`, which Node 20 lacks. Groups and their items keep the order in which they came. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * Caches a function's result by its first argument, for as long as that object lives. Other arguments are not part of
 * the cache key, so they must always be the same for one first argument.
 */
export function memoised<Key extends object, Rest extends unknown[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const results = new WeakMap<Key, Result>();
  return (key, ...rest) => {
    if (!results.has(key)) results.set(key, compute(key, ...rest));
    return results.get(key) as Result;
  };
}

/** The map's value for a key, which is made and kept if there is none. */
export function getOrMake<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

/**
 * An unordered collection for items that are added and removed thousands of times a second. With a Set or a Map, V8's
 * discarded hash tables keep removed items alive until a full garbage collection, so memory grows.
 */
export class Bag<Item extends object> {
  readonly #slots: (Item | undefined)[] = [];
  readonly #free: number[] = [];

  /** Returns the function that takes the item out again, to be called once. */
  add(item: Item): () => void {
    const slot = this.#free.pop() ?? this.#slots.length;
    this.#slots[slot] = item;
    return () => {
      this.#slots[slot] = undefined;
      this.#free.push(slot);
    };
  }

  get items(): Item[] {
    return this.#slots.filter((item) => item !== undefined);
  }
}

/**
 * Replace a map that changes often with this copy after each round of changes. Otherwise, as explained at `Bag`, its
 * removed items stay in memory until a full garbage collection.
 */
export function freshCopy<Key, Value>(map: Map<Key, Value>): Map<Key, Value> {
  return new Map(map);
}
