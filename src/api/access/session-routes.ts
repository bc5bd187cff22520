// The endpoints with which the console signs in by token, signs out, and asks who is signed in.
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { digest } from "../../core/crypto.ts";
import { Problem } from "../../core/problem.ts";
import { permits, TOKEN_SCOPES } from "../../core/token.ts";
import { type App, spec } from "../app.ts";
import { readBodiesAsJson } from "../body.ts";
import { time } from "../schemas/responses.ts";
import type { Access } from "./access.ts";
import { refuseCrossSiteRequest } from "./browsers.ts";
import { forbidden } from "./scopes.ts";
import type { ApiCaller } from "./sessions.ts";

const SESSION_PATH = "/api/v1/session";
const MAX_BODY_BYTES = 4 * 2 ** 10;

const user = z.object({
  name: z.string().describe("To show: a person's name, or a token's."),
  actor: z.string().describe("What the audit log calls them."),
  via: z.enum(["token", "oidc"]),
  scopes: z.array(z.enum(TOKEN_SCOPES)).describe("All that they may do: `operate` comes with `read`, and so on."),
  expiresAt: time.nullable().describe("When the session ends. Null for a bearer token."),
});

const session = z.object({
  user: user.nullable().describe("Null if nobody is signed in."),
  ways: z.object({
    token: z.boolean().describe("Whether `POST /session` takes a token."),
    oidc: z
      .object({ name: z.string().describe('For a button: "Sign in with …".') })
      .nullable()
      .describe("If set, a browser can be sent to `/api/v1/session/oidc?returnTo=PATH`."),
  }),
  failure: z
    .object({ code: z.string(), detail: z.string().describe("The cause and the fix, to show as they are.") })
    .nullable()
    .describe("Why this browser's sign-in by OIDC has just failed. It is sent back to its `returnTo` all the same."),
});

const tokenSignIn = z.strictObject({ token: z.string().trim().min(1).max(1_000) });

/** The response of `GET`, `POST` and `DELETE /api/v1/session`, as a client reads it. */
export type ApiSession = z.input<typeof session>;

export function addSessionRoutes(app: App, { settings, authenticator, sessions, failureCookie, clock }: Access): void {
  const open = { security: [] };
  const onRequest = async (request: FastifyRequest) => refuseCrossSiteRequest(request);
  const ways = { token: settings.token, oidc: settings.oidc ? { name: settings.oidc.name } : null };
  const toSession = (caller?: ApiCaller, failure?: Problem): z.output<typeof session> => ({
    user: caller ? { ...caller, scopes: TOKEN_SCOPES.filter((scope) => permits(caller.scopes, scope)) } : null,
    ways,
    failure: failure ? { code: failure.code, detail: failure.message } : null,
  });

  readBodiesAsJson(app, { maxBytes: MAX_BODY_BYTES, clock });

  app.get(SESSION_PATH, spec("Who is signed in, and how one can", session, open), async (request) => {
    try {
      return toSession(await authenticator.identify(request));
    } catch (error) {
      // A store that is down must not look like a session that has ended.
      if (!(error instanceof Problem && error.code === "unauthorized")) throw error;
      return toSession(undefined, failureCookie.read(request));
    }
  });

  app.post(
    SESSION_PATH,
    { onRequest, ...spec("Sign a browser in with a token", session, { ...open, body: tokenSignIn }) },
    async (request, reply) => {
      if (!settings.token) throw noTokens();
      const { name, scopes } = await authenticator.checkToken(request, request.body.token);
      // A token without the scope `read`, such as a flow's, could see nothing in the console.
      if (!permits(scopes, "read")) throw forbidden({ name, via: "token", scopes }, "read");
      const holder = { name, actor: name, tokenHash: digest(request.body.token), roles: [] };
      failureCookie.clear(reply);
      return toSession(await sessions.begin(reply, holder, { via: "token" }));
    },
  );

  app.delete(SESSION_PATH, { onRequest, ...spec("Sign a browser out", session, open) }, async (_, reply) => {
    await sessions.end(reply);
    return toSession();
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
