import { z } from "zod";
import { TOKEN_SCOPES } from "../../core/token.ts";
import { time } from "./replies.ts";
import { reason } from "./requests.ts";

const name = z
  .string()
  .regex(/^[a-z\d][a-z\d._-]{0,63}$/, "Write up to 64 of a-z, 0-9, '.', '_' and '-', the first a letter or a digit");
/** It leaves room for repeats. */
const MOST_SCOPES = 100;

const scopes = z.array(z.enum(TOKEN_SCOPES));

export const byName = z.object({ name });
export const creation = z.strictObject({ name, scopes: scopes.min(1).max(MOST_SCOPES), reason: reason.optional() });
export const revocation = z
  .strictObject({
    reason: reason.optional(),
    force: z.boolean().optional().describe("Revoke it even if it is the last admin token."),
  })
  .nullish();

export const token = z.object({ name: z.string(), scopes, createdAt: time, revokedAt: time.nullable() });
export const newToken = token
  .pick({ name: true, scopes: true })
  .extend({ token: z.string().describe("The secret. It is shown only this once.") });

export type Token = z.input<typeof token>;
