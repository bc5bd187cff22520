import type { FastifyRequest } from "fastify";
import type { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { permits, TOKEN_SCOPES } from "../../core/token.ts";
import { tokenHashOf } from "../../operations/tokens.ts";
import type { App } from "../app.ts";
import { readBodiesAsJson } from "../parsing.ts";
import type { Access } from "./access.ts";
import { refuseCrossSiteRequest } from "./browsers.ts";
import { session, tokenSignIn } from "./session-schemas.ts";
import type { ApiCaller } from "./sessions.ts";
import { forbidden } from "./sign-in.ts";

const SESSION_PATH = "/api/v1/session";
const MAX_BODY_BYTES = 4 * 2 ** 10;

export function addSessionRoutes(app: App, { settings, callers, sessions, lastFailure, clock }: Access): void {
  const schema = { security: [], response: { 200: session } };
  const onRequest = async (request: FastifyRequest) => refuseCrossSiteRequest(request);
  const ways = { token: settings.token, oidc: settings.oidc ? { name: settings.oidc.name } : null };
  const answer = (caller?: ApiCaller, failure?: Problem): z.output<typeof session> => ({
    user: caller ? { ...caller, scopes: TOKEN_SCOPES.filter((scope) => permits(caller.scopes, scope)) } : null,
    ways,
    failure: failure ? { code: failure.code, detail: failure.message } : null,
  });

  readBodiesAsJson(app, { maxBytes: MAX_BODY_BYTES, clock });

  app.get(SESSION_PATH, { schema: { ...schema, summary: "Who is signed in, and how one can" } }, async (request) => {
    try {
      return answer(await callers.identify(request));
    } catch (error) {
      // A store that is down must not look like a session that has ended.
      if (!(error instanceof Problem && error.code === "unauthorized")) throw error;
      return answer(undefined, lastFailure.read(request));
    }
  });

  app.post(
    SESSION_PATH,
    { onRequest, schema: { ...schema, summary: "Sign a browser in with a token", body: tokenSignIn } },
    async (request, reply) => {
      if (!settings.token) throw noTokens();
      const { name, scopes } = await callers.checkToken(request, request.body.token);
      // The console has nothing to show to a flow's token.
      if (!permits(scopes, "read")) throw forbidden({ name, via: "token", scopes }, "read");
      const holder = { name, actor: name, tokenHash: tokenHashOf(request.body.token), roles: [] };
      lastFailure.clear(reply);
      return answer(await sessions.begin(reply, holder, { via: "token" }));
    },
  );

  app.delete(SESSION_PATH, { onRequest, schema: { ...schema, summary: "Sign a browser out" } }, async (_, reply) => {
    await sessions.end(reply);
    return answer();
  });
}

function noTokens(): Problem {
  return new Problem({
    code: "token-sign-in-off",
    status: 403,
    problem: "The console takes no tokens here.",
    mend: "Sign in through the identity provider.",
  });
}
