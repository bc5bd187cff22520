import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { duration, oneOrMore, rate } from "../../core/settings.ts";
import { sourceTypes } from "../../integrations/sources.ts";
import { maskSettings } from "../../operations/masks/settings.ts";
import { expression, keyExpression } from "../../wdl/expressions/settings.ts";
import { byType } from "./by-type.ts";
import { loadContract } from "./contract.ts";
import { namingKeys } from "./names.ts";

const NOT_A_SCHEMA = "A contract needs a JSON Schema. Give the path of a JSON file, or write the schema here as a map.";
const NOT_A_FINGERPRINT = "This is not a fingerprint. Write true for the whole body, or a list of expressions.";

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

const fingerprint = z.union([
  z.boolean(NOT_A_FINGERPRINT).transform((whole) => whole || undefined),
  oneOrMore(expression),
]);

/** `folder` is where relative paths start. */
export function sourceSchema(folder: string) {
  const shared = sharedSourceKeys(folder);
  return byType(Object.values(sourceTypes).map(({ settings }) => settings.extend(unlessIn(settings.shape, shared))));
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

/** A type may have a stricter form of a shared key. */
function unlessIn<Keys extends object>(own: object, shared: Keys): Keys {
  return Object.fromEntries(Object.entries(shared).filter(([key]) => !(key in own))) as Keys;
}
