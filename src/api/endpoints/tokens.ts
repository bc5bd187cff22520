import { z } from "zod";
import { TOKEN_SCOPES } from "../../core/token.ts";
import { createToken, revokeToken } from "../../operations/tokens.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { orNotFound } from "../problems.ts";
import { reason } from "../schemas/requests.ts";
import { onlyPage, pageOf, time } from "../schemas/responses.ts";

/** Far above the number of scopes that exist, since a request may repeat a scope. */
const MAX_SCOPES = 100;

const name = z
  .string()
  .regex(/^[a-z\d][a-z\d._-]{0,63}$/, "Write up to 64 of a-z, 0-9, '.', '_' and '-', the first a letter or a digit");

const scopes = z.array(z.enum(TOKEN_SCOPES));

const byTokenName = z.object({ name });
const creation = z.strictObject({ name, scopes: scopes.min(1).max(MAX_SCOPES), reason: reason.optional() });
const revocation = z
  .strictObject({
    reason: reason.optional(),
    force: z.boolean().optional().describe("Revoke it even if it is the last admin token."),
  })
  .nullish();

export const token = z.object({ name: z.string(), scopes, createdAt: time, revokedAt: time.nullable() });
export const newToken = token
  .pick({ name: true, scopes: true })
  .extend({ token: z.string().describe("The secret. It is shown only this once.") });

export type ApiToken = z.input<typeof token>;

export function addTokens(app: App, { store: { access } }: EndpointContext): void {
  app.get("/tokens", spec("List tokens, revoked ones included", pageOf(token)), async () =>
    onlyPage(await access.tokens.list()),
  );

  app.post("/tokens", spec("Make a token", newToken, { body: creation }), async ({ actor, body }, reply) => {
    const { name, reason = "" } = body;
    const scopes = [...new Set(body.scopes)];
    const secret = await createToken(access, name, scopes, { actor, reason });
    return reply.header("cache-control", "no-store").send({ name, scopes, token: secret });
  });

  app.post(
    "/tokens/:name/revoke",
    spec("Revoke a token", token, { params: byTokenName, body: revocation }),
    async ({ actor, params: { name }, body }) => {
      const revoked = await revokeToken(access, name, { actor, reason: body?.reason ?? "" }, body?.force ?? false);
      return orNotFound(revoked, `token named "${name}"`);
    },
  );
}
