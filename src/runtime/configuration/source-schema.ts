// The settings that every source has, apart from those that its type brings.
import assert from "node:assert";
import { resolve } from "node:path";
import { z } from "zod";
import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import { duration, oneOrMore, rate } from "../../core/settings.ts";
import { asError } from "../../core/system-error.ts";
import { sourceTypes } from "../../integrations/index.ts";
import { maskSettings } from "../../operations/masks.ts";
import { compileSchema, type SchemaCheck } from "../../wdl/json-schema/compile.ts";
import { expression, keyExpression } from "../../wdl/settings.ts";
import { readText } from "../yaml/file.ts";
import { namingKeys } from "./names.ts";

const NOT_A_SCHEMA = "A contract needs a JSON Schema. Give the path of a JSON file, or write the schema here as a map.";
const NOT_A_FINGERPRINT = "This is not a fingerprint. Write true for the whole body, or a list of expressions.";

const fingerprint = z.union([
  z.boolean(NOT_A_FINGERPRINT).transform((whole) => whole || undefined),
  oneOrMore(expression),
]);

/** Relative paths start from `folder`. */
export function sourceSchema(folder: string) {
  const shared = sharedSourceKeys(folder);
  return byType(
    Object.values(sourceTypes).map(({ settings }) => settings.extend(withoutKeysOf(settings.shape, shared))),
  );
}

export function sharedSourceKeys(folder: string) {
  return {
    ...namingKeys,
    id: keyExpression.optional().describe("The event's id, by which repeats are known. No part of it may be null."),
    eventType: expression.optional().describe("The event's type."),
    subject: expression.optional().describe("The id of the entity that changed."),
    version: expression.optional().describe("The entity's version."),
    actor: expression.optional().describe("Who made the change."),
    correlationId: expression.optional().describe("The id that follows the event through logs and calls."),
    dedupe: duration.optional().describe("How long an event's id is remembered, if not as long as history."),
    repeats: z
      .boolean()
      .default(false)
      .describe("Whether events with no id that repeat the same content are all wanted, and so all run."),
    fingerprint: fingerprint
      .optional()
      .describe("Tells repeats of an event that has no id: true compares the whole body, expressions their values."),
    rate: rate.optional().describe("The most events that one node takes in a period. Beyond it, senders get 429."),
    mask: maskSettings.optional(),
    contract: contractSchema(folder).optional().describe("What every event's body has to look like."),
  };
}

/** A schema that picks one of several schemas by the value of `type`. */
export function byType<Settings extends z.core.$ZodTypeDiscriminable>([first, ...rest]: Settings[]) {
  assert(first, "No type is registered.");
  return z.discriminatedUnion("type", [first, ...rest]);
}

/** Leaves out the shared settings that a type of source declares itself, perhaps in a stricter form. */
function withoutKeysOf<Keys extends object>(own: object, shared: Keys): Keys {
  return Object.fromEntries(Object.entries(shared).filter(([key]) => !(key in own))) as Keys;
}

function contractSchema(folder: string) {
  const schema = z.union([z.string(), z.looseObject({})], NOT_A_SCHEMA).transform(async (source, context) => {
    try {
      return await loadContract(source, folder);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });
  return z
    .strictObject({
      schema: schema.describe(
        "A JSON Schema, or the path of a file that holds one. Draft-04 unless $schema says otherwise.",
      ),
      onInvalid: z
        .enum(["refuse", "park"])
        .default("refuse")
        .describe("Whether a request with an invalid event is refused, or the event is kept as a dead letter."),
    })
    .transform(({ schema: check, onInvalid }) => ({ check, onInvalid }));
}

/**
 * `source` is a JSON Schema, or the path of one relative to `folder`. Throws a problem if the schema cannot be used.
 */
export async function loadContract(source: string | Record<string, unknown>, folder: string): Promise<SchemaCheck> {
  const schema = typeof source === "string" ? await readSchema(resolve(folder, source)) : source;
  try {
    return compileSchema(schema, { checksFormats: true });
  } catch (error) {
    throw invalidContract(asError(error).message);
  }
}

async function readSchema(path: string): Promise<JsonObject> {
  const schema = readJson(await readText(path));
  if (!isJsonObject(schema)) throw invalidContract("it is not a JSON object");
  return schema;
}

function invalidContract(cause: string): Problem {
  return new Problem({
    code: "invalid-contract",
    problem: `The contract is not a usable JSON Schema: ${cause}.`,
    mend: "Correct it, or name its draft in $schema if that is not draft-04.",
  });
}
