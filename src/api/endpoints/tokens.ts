import { z } from "zod";
import { TOKEN_SCOPES } from "../../core/token.ts";
import { createToken, revokeToken } from "../../operations/tokens.ts";
import type { AccessStore } from "../../store/access/index.ts";
import type { App } from "../app.ts";
import { notFound } from "../problems.ts";
import { reason } from "../schemas/requests.ts";
import { pageOf, time } from "../schemas/responses.ts";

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

export function addTokens(app: App, access: AccessStore): void {
  app.get(
    "/tokens",
    { schema: { summary: "List tokens, revoked ones included", response: { 200: pageOf(token) } } },
    async () => ({ items: await access.tokens.list(), next: null }),
  );

  app.post(
    "/tokens",
    { schema: { summary: "Make a token", body: creation, response: { 200: newToken } } },
    async ({ actor, body: { name, scopes: given, reason = "" } }, reply) => {
      const scopes = [...new Set(given)];
      const secret = await createToken(access, name, scopes, { actor, reason });
      return reply.header("cache-control", "no-store").send({ name, scopes, token: secret });
    },
  );

  app.post(
    "/tokens/:name/revoke",
    { schema: { summary: "Revoke a token", params: byName, body: revocation, response: { 200: token } } },
    async ({ actor, params: { name }, body }) => {
      const revoked = await revokeToken(access, name, { actor, reason: body?.reason ?? "" }, body?.force ?? false);
      if (!revoked) throw notFound(`token named "${name}"`);
      return revoked;
    },
  );
}
