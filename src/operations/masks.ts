// Masks hide chosen fields of a source's payloads from operators. Stored events and deliveries keep the real values.
import { z } from "zod";
import { isEqualJson, isJsonObject, type Json, type JsonObject, member, setMember, writeJson } from "../core/json.ts";
import { readJson } from "../core/json-reader.ts";
import { Payload } from "../core/payload.ts";
import { Problem } from "../core/problem.ts";
import { oneOrMore } from "../core/settings.ts";

export const MASKED = "(masked)";
/**
 * The mask rule that hides every value. Users cannot write it: it is set for a source that feeds a local flow whose
 * trigger is marked as secure.
 */
export const EVERY_FIELD = "";

/** Matches an expression that uses the whole body or the whole outputs, and not just one field. */
const WHOLE_BODY = /trigger(?:body|outputs)?\(\s*\)(?!\s*[?.[])|['.](?:body|outputs)'?\]?(?!\s*[\w'\]?.[/])/i;

/**
 * Matches a call of any function but the harmless ones in this pattern. A call such as `string()` could turn an object
 * with masked fields into text.
 */
const REVEALING_CALL =
  /\b(?!(?:trigger(?:body|outputs)?|tolower|toupper|trim|coalesce|int|float|length|utcnow)\s*\()\w+\s*\(/i;

const field = z
  .string("This is not a field. Write its name, in double quotes if it is a number.")
  .trim()
  .regex(/^[^/@][^/]*(?:\/[^/]+)*$/, "This is not a field. Write a name such as iban, or a path such as payer/iban.");

export const maskSettings = oneOrMore(field).describe("Fields of the body that the console and the API do not show.");

interface ShownComparison {
  test: string;
  values: { name: string; type: string; value: string }[];
}

export class Masks {
  readonly #bySource = new Map<string, Mask | undefined>();

  constructor(rules: Map<string, string[] | null>) {
    for (const [source, mask] of rules) {
      this.#bySource.set(source, mask ? new Mask(mask.map(pathOf)) : undefined);
    }
  }

  /** Undefined if the source has no mask. A source that is not on record may have had a mask, so is masked in full. */
  of(source: string): Mask | undefined {
    return this.#bySource.has(source) ? this.#bySource.get(source) : new Mask([pathOf(EVERY_FIELD)]);
  }
}

/**
 * One source's mask. The rule `payer/iban` matches every value whose path ends in those names, at any depth and in any
 * letter case. Array indexes are not part of a path.
 */
export class Mask {
  readonly #rules: string[][];

  /** Each rule is a path of lower-case names. */
  constructor(rules: string[][]) {
    this.#rules = rules;
  }

  /** A body that is not JSON has no fields to go by, so all of it is masked. */
  payload(payload: Payload): Payload {
    if (payload.bytes.length === 0) return payload;
    const value = jsonOf(payload);
    const masked = value === undefined ? MASKED : this.#hide(value, []);
    return Payload.ofJson(masked);
  }

  /** Masks the whole excerpt of a target's reply, which may quote a masked field in any encoding, or only in part. */
  attempt<Attempt extends { excerpt: string | null }>(attempt: Attempt): Attempt {
    return attempt.excerpt === null ? attempt : { ...attempt, excerpt: MASKED };
  }

  /** In a comparison that `explain` shows, masks each value that may be, contain or be computed from a masked field. */
  comparison<Shown extends ShownComparison>(comparison: Shown): Shown {
    const values = comparison.values.map((shown) => {
      const expression = `${comparison.test} ${shown.name}`.toLowerCase();
      const isHidden =
        /object|array/i.test(shown.type) ||
        WHOLE_BODY.test(expression) ||
        (!/boolean/i.test(shown.type) && REVEALING_CALL.test(shown.name)) ||
        this.#rules.some((rule) => rule.length === 0 || rule.some((name) => expression.includes(name)));
      return isHidden ? { ...shown, value: MASKED } : shown;
    });
    return { ...comparison, values };
  }

  /** Puts the stored value back wherever an operator's corrected body still says `(masked)`. */
  restore(correction: Uint8Array, stored: Payload): Uint8Array {
    if (!Buffer.from(correction).includes(MASKED)) return correction;
    const corrected = readJson(new TextDecoder().decode(correction));
    if (corrected === MASKED) return stored.bytes;
    const value = jsonOf(stored);
    const shown = value === undefined ? undefined : this.#hide(value, []);
    return Buffer.from(writeJson(this.#restore(corrected, value, shown, [])));
  }

  #covers(path: string[]): boolean {
    return this.#rules.some((rule) => rule.every((name, index) => name === path.at(index - rule.length)));
  }

  #hide(value: Json, path: string[]): Json {
    if (Array.isArray(value)) return value.map((item) => this.#hide(item, path));
    if (!isJsonObject(value)) return value !== null && this.#covers(path) ? MASKED : value;
    return mapMembers(value, path, (item) => (item !== null && this.#covers(path) ? MASKED : this.#hide(item, path)));
  }

  /** `value` is a part of the correction, `stored` that part of the original, and `shown` the original once masked. */
  #restore(value: Json, stored: Json | undefined, shown: Json | undefined, path: string[]): Json {
    if (value === MASKED && stored !== MASKED) {
      if (stored === undefined || !this.#covers(path)) throw maskedValueMoved();
      return stored;
    }
    if (Array.isArray(value)) {
      // If the operator added or removed items, no item can be paired with a stored one, so a `(masked)` is refused.
      const items = Array.isArray(stored) && stored.length === value.length ? stored : [];
      const shownItems = items.length > 0 ? this.#shownItems(items, shown, path) : [];
      if (mayBeReordered(value, shownItems)) throw maskedValueMoved();
      return value.map((item, index) => this.#restore(item, items[index], shownItems[index], path));
    }
    if (!isJsonObject(value)) return value;
    return mapMembers(value, path, (item, key) => this.#restore(item, member(stored, key), member(shown, key), path));
  }

  /**
   * A list's items with their masked fields hidden. If the whole list was shown as one `(masked)`, each item is masked
   * here, because the operator may have typed the list out with `(masked)` for single items.
   */
  #shownItems(items: Json[], shown: Json | undefined, path: string[]): Json[] {
    return Array.isArray(shown) ? shown : items.map((item) => this.#hide(item, path));
  }
}

/**
 * Whether an item that holds `(masked)` may have moved within its list, and so would get another item's value back. Two
 * edited items count as moved, because they cannot be told from two items that were swapped and edited.
 */
function mayBeReordered(items: Json[], shown: Json[]): boolean {
  if (items.length <= 1) return false;
  const changed = items.filter((item, index) => !isEqualJson(item, shown[index]));
  return changed.some(
    (item) => holdsMasked(item) && (changed.length > 1 || shown.some((other) => isEqualJson(other, item))),
  );
}

function holdsMasked(value: Json): boolean {
  if (Array.isArray(value)) return value.some(holdsMasked);
  return isJsonObject(value) ? Object.values(value).some(holdsMasked) : value === MASKED;
}

function pathOf(rule: string): string[] {
  return rule === EVERY_FIELD ? [] : rule.toLowerCase().split("/");
}

/**
 * Maps an object's members through `change`, with the member's name pushed onto `path` during each call. A copy of
 * `path` for each member would make deeply nested JSON slow.
 */
function mapMembers(object: JsonObject, path: string[], change: (item: Json, key: string) => Json): Json {
  const changed: JsonObject = {};
  for (const key of Object.keys(object)) {
    path.push(key.toLowerCase());
    setMember(changed, key, change(object[key] ?? null, key));
    path.pop();
  }
  return changed;
}

function jsonOf(payload: Payload): Json | undefined {
  try {
    return payload.isJson ? payload.value : undefined;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

function maskedValueMoved(): Problem {
  return new Problem({
    code: "masked-value-moved",
    status: 422,
    problem: `The correction has "${MASKED}" where the stored body has no masked value, or in a list whose length or order may have changed.`,
    mend: "Leave masked values in their places and edit only one item of a list, or write the real values.",
  });
}
