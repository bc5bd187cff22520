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
 * Memoises a function by its first argument, for as long as that object lives. Further arguments must follow from the
 * first.
 */
export function memoised<Key extends object, Rest extends unknown[], Fact>(
  workOut: (key: Key, ...rest: Rest) => Fact,
): (key: Key, ...rest: Rest) => Fact {
  const facts = new WeakMap<Key, Fact>();
  return (key, ...rest) => {
    if (!facts.has(key)) facts.set(key, workOut(key, ...rest));
    return facts.get(key) as Fact;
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
 * An unordered collection for things that come and go thousands of times a second. A Set or a Map would do, but each
 * table that they outgrow keeps its items and its successor alive, so that every item ends up in the old heap.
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
 * A copy to replace a busy map with after each round of changes. As with `Bag`, this keeps its items out of the old
 * heap.
 */
export function freshCopy<Key, Value>(map: Map<Key, Value>): Map<Key, Value> {
  return new Map(map);
}
