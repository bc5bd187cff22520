// The bodies of an owner's requests to the ledger. The API and the drill both check them with these schemas.
import { z } from "zod";
import { anyJson, blankable, lifetime, name, optionalText } from "../request-fields.ts";

// The lengths are limited so that a scope and a key fit into one PostgreSQL index entry, even at four bytes a
// character.
const scope = name(100).describe("A family of effects, such as `welcome-mail`. Callers that name it share it.");
const key = name(500).describe("Which one, such as a row's id. A number stands for its digits.");
// Refuses `workflow().run.name` sent as plain text. Every run would then be the same owner, and all would get the
// claim.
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
