import { createToken, revokeToken } from "../../operations/tokens.ts";
import type { AccessStore } from "../../store/access/index.ts";
import type { App } from "../app.ts";
import { notFound } from "../problems.ts";
import { pageOf } from "../schemas/replies.ts";
import { byName, creation, newToken, revocation, token } from "../schemas/tokens.ts";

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
