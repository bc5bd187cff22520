import { isDeepStrictEqual } from "node:util";
import { isSuccess } from "../../wdl/interpreter/index.ts";
import type { BeginningEntry, CompletionEntry, SavedAnswer } from "./entries.ts";
import type { RunHistory } from "./journal.ts";

/** Without a hash, it stands whatever is asked. */
type RecordedRead = { answer: SavedAnswer; inputsHash: string | undefined };

/**
 * What earlier plays had read before their last finished effect. An effect goes by its place in a loop, so a list that
 * was read anew would put other items in the places of those that are done.
 */
export class RecordedReads {
  readonly #byKey = new Map<string, RecordedRead[]>();

  constructor(earlier: RunHistory[], current: RunHistory) {
    for (const { beginning, completions: turns } of earlier) {
      const lastEffect = turns.findLastIndex(({ call }) => call?.isEffect && isSuccess(call.answer));
      // With the same work to do, inputs differ only where they name the time.
      const isSameWork = isDeepStrictEqual(inputsOf(beginning), inputsOf(current.beginning));
      const own = new Map<string, RecordedRead[]>();
      for (const { key, answer, inputsHash } of readsIn(turns.slice(0, lastEffect + 1))) {
        own.set(key, [...(own.get(key) ?? []), { answer, inputsHash: isSameWork ? undefined : inputsHash }]);
      }
      for (const [key, reads] of own) this.#byKey.set(key, reads);
    }
    for (const { key } of readsIn(current.completions)) this.#byKey.get(key)?.shift();
  }

  /** An action that reads in pages gets them one after another. */
  take(key: string, inputsHash: string): SavedAnswer | undefined {
    const read = this.#byKey.get(key)?.shift();
    return read && (read.inputsHash ?? inputsHash) === inputsHash ? read.answer : undefined;
  }
}

function readsIn(turns: CompletionEntry[]) {
  return turns.flatMap(({ call }) => (call && !call.isEffect && isSuccess(call.answer) ? [call] : []));
}

function inputsOf({ flows, triggerOutputs, parameters }: BeginningEntry): unknown {
  return [flows.map(({ definition }) => definition), triggerOutputs, parameters];
}
