import type { Json } from "../../../core/json.ts";
import { spend, stepsIn } from "../budget.ts";
import { areEqual, identity } from "./compare.ts";

/** So few items are compared sooner than they are indexed. */
const MAX_UNINDEXED_ITEMS = 16;

/** Of the first `count` items. An array never changes, except that a flow's variable grows at its end. */
const indexes = new WeakMap<Json[], { identities: Set<string>; count: number }>();

/** An array that is searched again is indexed, so that a search for each item of another array is linear in all. */
export function includes(items: Json[], sought: Json): boolean {
  const index = indexes.get(items);
  if (!index) {
    if (items.length > MAX_UNINDEXED_ITEMS) indexes.set(items, { identities: new Set(), count: 0 });
    return items.some((item) => areEqual(item, sought));
  }
  for (; index.count < items.length; index.count++) {
    const item = items[index.count] ?? null;
    spend(1 + stepsIn(item));
    index.identities.add(identity(item));
  }
  spend(stepsIn(sought));
  return index.identities.has(identity(sought));
}

/** Equal items stand once, in the place of the first of them and in the form of the last. */
export function distinct(arrays: Json[][]): Json[] {
  const byIdentity = new Map<string, Json>();
  spend(arrays.reduce((count, { length }) => count + length, 0));
  for (const items of arrays) for (const item of items) byIdentity.set(identity(item), item);
  return [...byIdentity.values()];
}
