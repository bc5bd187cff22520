import { isJsonObject, type Json, type JsonObject, member, setMember } from "../../../core/json.ts";
import { objectAt, valueAt } from "../../../wdl/definitions/values.ts";
import { toText } from "../../../wdl/expressions/index.ts";
import { refusal } from "./sent.ts";

/** A call's inputs. A slash in a name is a path, so `item/Title` is found in an `item` too, and the reverse. */
export class Parameters {
  readonly #tree: JsonObject = {};

  constructor(inputs: JsonObject) {
    for (const [name, value] of Object.entries(inputs)) place(this.#tree, name.split("/"), value);
  }

  value(name: string): Json | undefined {
    return valueAt(this.#tree, ...name.split("/")) ?? undefined;
  }

  object(name: string): JsonObject {
    return objectAt(this.value(name));
  }

  /** The empty text counts as none. */
  optional(name: string): string | undefined {
    return toText(this.value(name) ?? null) || undefined;
  }

  text(name: string): string {
    const text = this.optional(name);
    if (text === undefined) throw refusal(`The parameter ${name} is empty.`, "Give it a value.");
    return text;
  }

  /** `what` says what the pattern stands for, as in "a number". */
  matching(name: string, pattern: RegExp, what: string): string {
    const text = this.text(name).trim();
    if (!pattern.test(text)) throw refusal(`The parameter ${name} is not ${what}.`, "Correct it.");
    return text;
  }

  /** Ready to stand between two slashes of a URL. */
  segment(name: string): string {
    return encode(this.matching(name, /[^.]/, "a name or an id"));
  }

  /** Those of these names that have a value, after `always`, as a URL's query with its question mark. */
  query(names: string[], ...always: string[]): string {
    const given = names.flatMap((name) => (this.optional(name) ? `${name}=${encode(this.text(name))}` : []));
    const all = [...always, ...given];
    return all.length > 0 ? `?${all.join("&")}` : "";
  }
}

/** Unlike `encodeURIComponent`, it does not throw on half a surrogate pair. */
export function encode(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}

/** The objects on the way are copied, since the run still holds them. */
function place(owner: JsonObject, path: string[], value: Json): void {
  let inner = owner;
  for (const key of path.slice(0, -1)) {
    const known = member(inner, key);
    const copy = isJsonObject(known) ? { ...known } : {};
    setMember(inner, key, copy);
    inner = copy;
  }
  setMember(inner, path.at(-1) ?? "", value);
}
