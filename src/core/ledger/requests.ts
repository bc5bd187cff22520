// The bodies of an owner's requests to the ledger. The API and the drill both check them with these schemas.
import { z } from "zod";
import { anyJson, blankable, lifetime, name, optionalText } from "../request-fields.ts";

// At four bytes a character, a scope and a key still fit into one entry of a PostgreSQL index.
const scope = name(100).describe("A family of effects, such as `welcome-mail`. Callers that name it share it.");
const key = name(500).describe("Which one, such as a row's id. A number stands for its digits.");
// If the expression for a run's id arrived as plain text, every run would have the same owner and be told to go ahead.
export const owner = name(200)
  .refine(
    (value) => !/workflow\(\)/i.test(value),
    "This is an expression's text, not a run's id. Enter it as an expression",
  )
  .describe("The id of the run that is calling.");
const ttl = blankable(lifetime.prefault("15m")).describe("How long from now the claim lasts.");

export const effectName = z.strictObject({ scope, key });
export const claim = effectName.extend({ owner, ttl });
export const completion = effectName.extend({ owner, result: anyJson.optional() });
export const failure = effectName.extend({ owner, reason: optionalText(2_000).describe("For the effect's history.") });
