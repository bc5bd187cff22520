// An effect goes by its place in a loop. An item that moves would get another's reply, or have its effect again.
import { isJsonObject, type Json, member, writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import { mayHaveHadEffects, type RunHistory } from "./journal.ts";

/** Throws a problem if a correction moves an item for which one of the earlier plays may have had an effect. */
export function refuseMovedItems(earlier: RunHistory[], triggerOutputs: string): void {
  const movesItemOf = ({ beginning }: RunHistory) =>
    beginning.triggerOutputs !== triggerOutputs &&
    hasMovedItem(readJson(beginning.triggerOutputs), readJson(triggerOutputs));
  if (!earlier.filter(mayHaveHadEffects).some(movesItemOf)) return;
  throw new Problem({
    code: "items-moved",
    problem: "The correction moves an item of a list, and the effects that have taken place go by their item's place.",
    mend: "Nothing was run. Fix each item where it stands, and add new ones at the end.",
  });
}

function hasMovedItem(before: Json | undefined, after: Json | undefined): boolean {
  if (isJsonObject(before)) return Object.entries(before).some(([key, one]) => hasMovedItem(one, member(after, key)));
  if (!Array.isArray(before) || !Array.isArray(after)) return false;
  const [were, are] = [before.map((item) => writeJson(item)), after.map((item) => writeJson(item))];
  const displaced = new Set(were.filter((text, index) => text !== are[index]));
  return are.some(
    (text, index) => text !== were[index] && (displaced.has(text) || hasMovedItem(before[index], after[index])),
  );
}
