import { type HandlerContext, OutcomeUnknown, Rejection, RetryLater } from "../../../core/handler.ts";
import { readJson } from "../../../core/json-reader.ts";
import type { EffectName } from "../../../core/ledger/effect.ts";
import type { OnceRequest } from "../messages.ts";
import { toPlainValue, writePlainValue } from "../values.ts";
import { askLedger } from "./channel.ts";
import { showsNoEffect } from "./errors.ts";

/** The same limits as in the ledger's API, so that an operator can name any effect there. */
const MAX_LENGTH = { scope: 100, key: 500 };

/** `context.once` for one run of a handler: claims each effect in the ledger, runs it, and records its end. */
export class OnceGuard {
  readonly #defaultScope: string;
  readonly #signal: AbortSignal;
  /**
   * The result of each effect, as JSON, by scope and key. A second call with the same key gets it from here: the ledger
   * would let the same attempt claim the key again, and the effect would run twice.
   */
  readonly #results = new Map<string, Promise<string>>();
  readonly #errorsWithoutEffect = new Set<unknown>();
  #isOver = false;

  constructor(defaultScope: string, signal: AbortSignal) {
    this.#defaultScope = defaultScope;
    this.#signal = signal;
  }

  readonly once: HandlerContext["once"] = async (key, effect, { scope = this.#defaultScope } = {}) => {
    if (this.#isOver) throw new Error("once() was called after its handler had ended. Await it in the handler.");
    if (typeof effect !== "function") throw new Rejection("once() takes a function, which it calls at most once.");
    const name = { scope: readName("scope", scope), key: readName("key", key) };
    const id = JSON.stringify(name);
    const result = this.#results.get(id) ?? this.#perform(name, effect, () => this.#results.delete(id));
    this.#results.set(id, result);
    // A fresh result also goes through JSON, so it is the same value that a retry would get from the ledger.
    return toPlainValue(readJson(await result)) as never;
  };

  /** Whether this error was thrown by an effect that surely did not take place. */
  hadNoEffect(error: unknown): boolean {
    return this.#errorsWithoutEffect.has(error);
  }

  /**
   * Refuses new effects, and waits for the running ones. Some can outlive the handler, as when one branch of a
   * `Promise.all` throws.
   */
  async end(): Promise<void> {
    this.#isOver = true;
    await Promise.allSettled(this.#results.values());
  }

  async #perform(name: EffectName, effect: () => unknown, allowAgain: () => void): Promise<string> {
    const stored = await callLedger({ ...name, verb: "claim" }).catch((error) => {
      allowAgain();
      throw error;
    });
    if (stored !== undefined) return stored;

    let value: unknown;
    try {
      value = await effect();
    } catch (error) {
      if (this.#signal.aborted || !showsNoEffect(error)) {
        return leaveInDoubt(name, "An effect may have taken place, and cannot tell. Settle it in the ledger.", error);
      }
      await callLedger({ ...name, verb: "fail" });
      this.#errorsWithoutEffect.add(error);
      allowAgain();
      throw error;
    }

    let result: string;
    try {
      result = writePlainValue(value);
    } catch (error) {
      return leaveInDoubt(name, "An effect took place, but its result is not JSON. Settle it in the ledger.", error);
    }
    await callLedger({ ...name, verb: "complete", result });
    return result;
  }
}

/** Gives the stored result if the effect is done already. Throws if the ledger refuses, or the effect is in doubt. */
async function callLedger(request: OnceRequest): Promise<string | undefined> {
  const answer = await askLedger(request);
  if ("why" in answer) throw answer.status === "in-doubt" ? new OutcomeUnknown(answer.why) : new RetryLater(answer.why);
  return answer.status === "done" ? answer.result : undefined;
}

/** Neither completes nor fails the ledger claim, which runs out. The effect is then in doubt until a person decides. */
async function leaveInDoubt(name: EffectName, why: string, cause: unknown): Promise<never> {
  await askLedger({ ...name, verb: "doubt", why });
  throw new OutcomeUnknown(why, { cause });
}

/**
 * Checks a scope or key. Other types are not converted to text, since `undefined` would then give every event the same
 * key. A retry cannot fix a bad value, so the job is rejected.
 */
function readName(what: keyof typeof MAX_LENGTH, value: unknown): string {
  const text =
    typeof value === "string" || typeof value === "bigint" || Number.isSafeInteger(value) ? String(value) : "";
  if (text !== "" && text.length <= MAX_LENGTH[what] && text.isWellFormed() && !text.includes("\0")) return text;
  throw new Rejection(
    `The ${what} of once() must be a whole number, or 1 to ${MAX_LENGTH[what]} characters of valid Unicode with no NUL.`,
  );
}
