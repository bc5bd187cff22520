// What the search for loops works with.
import type { z } from "zod";
import type { Address } from "../../../api/access/listening.ts";
import type { Json, JsonObject } from "../../../core/json.ts";
import type { Fault } from "../../../flows/check/rule.ts";
import { plainText, valueAt } from "../../../wdl/definitions/values.ts";

export interface LoopSearch {
  /** The whole file. Two places that the same variable names are the same, whether or not it is filled in. */
  settings: JsonObject;
  /** Where relative paths start. */
  folder: string;
  /** Unknown unless the service is starting or running. */
  listening?: Address | undefined;
}

/** One thing that a route's work writes to. */
export interface RouteWrite {
  /** The target's settings. An action of a local flow is given as the target that would do the same. */
  target: Json;
  /** Whether every job makes it, and what it writes is new to whoever watches. */
  isSure: boolean;
  /** Whether it depends on a condition that it leaves true itself, and that another route's write may make false. */
  isConditional?: boolean;
  /** The columns, in lower case, that get another value each time. */
  volatileColumns: string[];
}

/** A write, and a source that may be watching it. */
export interface WriteAndSource {
  target: Json;
  /** The source whose event caused the write. */
  origin: Json;
  source: Json;
  sourceName: string;
}

/** How a write comes back as an event of a source. */
export interface Feedback {
  isSure: boolean;
  /** Whether it is a file that keeps its name and bytes. Copied back to where it lies, it changes nothing. */
  isCopy?: boolean;
  fix: Pick<Fault, "mend" | "paste">;
}

/** Whether a template gives another value each time. */
export function isVolatile(template: Json | undefined): boolean {
  return typeof template === "string" && /@.*\b(?:guid|rand|utcNow)\(/is.test(template);
}

/**
 * Whether two owners' setting `key` names one system, perhaps with two credentials. While a variable keeps `schema` from
 * reading it, its text is compared.
 */
export function sameAddress<Read>(
  owners: [Json, Json],
  key: string,
  schema: z.ZodType<Read>,
  addressOf: (read: Read) => unknown,
): boolean {
  const [one, other] = owners.map((owner) => {
    const { data } = schema.safeParse(valueAt(owner, key));
    return data ? JSON.stringify(addressOf(data)) : plainText(valueAt(owner, key));
  });
  return one === other;
}
