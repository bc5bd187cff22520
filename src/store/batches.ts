// Cuts long work into batches, so that no statement or transaction grows without bound.

export function* inBatches<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Ends a batch with the item that brings it to `max.bytes` or to `max.items`. So every batch has at least one item. */
export function* inBatchesBySize<Item>(
  items: Iterable<Item>,
  max: { bytes: number; items?: number },
  bytesOf: (item: Item) => number,
): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    if (bytes < max.bytes && batch.length !== max.items) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
