import { isDeepStrictEqual } from "node:util";
import { isSuccess } from "../../wdl/interpreter/index.ts";
import type { Beginning, SavedAnswer, Turn } from "./entries.ts";
import type { Play } from "./journal.ts";

/** Without a hash, it stands whatever is asked. */
type Read = { answer: SavedAnswer; inputsHash: string | undefined };

/**
 * What earlier plays had read before their last finished effect. An effect goes by its place in a loop, so a list that
 * was read anew would put other items in the places of those that are done.
 */
export class KeptReads {
  readonly #byKey = new Map<string, Read[]>();

  constructor(earlier: Play[], current: Play) {
    for (const { beginning, turns } of earlier) {
      const lastEffect = turns.findLastIndex(({ call }) => call?.isEffect && isSuccess(call.answer));
      // With the same work to do, inputs differ only where they name the time.
      const isSameWork = isDeepStrictEqual(workOf(beginning), workOf(current.beginning));
      const own = new Map<string, Read[]>();
      for (const { key, answer, inputsHash } of readsIn(turns.slice(0, lastEffect + 1))) {
        own.set(key, [...(own.get(key) ?? []), { answer, inputsHash: isSameWork ? undefined : inputsHash }]);
      }
      for (const [key, reads] of own) this.#byKey.set(key, reads);
    }
    for (const { key } of readsIn(current.turns)) this.#byKey.get(key)?.shift();
  }

  /** An action that reads in pages gets them one after another. */
  take(key: string, inputsHash: string): SavedAnswer | undefined {
    const read = this.#byKey.get(key)?.shift();
    return read && (read.inputsHash ?? inputsHash) === inputsHash ? read.answer : undefined;
  }
}

function readsIn(turns: Turn[]) {
  return turns.flatMap(({ call }) => (call && !call.isEffect && isSuccess(call.answer) ? [call] : []));
}

function workOf({ flows, triggerOutputs, parameters }: Beginning): unknown {
  return [flows.map(({ definition }) => definition), triggerOutputs, parameters];
}
