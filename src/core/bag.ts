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
export function renewed<Key, Value>(map: Map<Key, Value>): Map<Key, Value> {
  return new Map(map);
}
