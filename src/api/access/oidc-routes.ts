// Sign-in through an OpenID Connect provider: one endpoint sends the browser there, and one takes the browser back.

import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { randomSecret } from "../../core/crypto.ts";
import { Problem } from "../../core/problem.ts";
import type { SessionHolder } from "../../store/access.ts";
import type { App } from "../app.ts";
import type { Access } from "./access.ts";
import { HttpOnlyCookie } from "./browsers.ts";
import type { OidcChallenge, OidcClient } from "./oidc-client.ts";
import { isOidcFailureCode, oidcFailure } from "./oidc-failures.ts";
import type { OidcSettings } from "./settings.ts";

const START_PATH = "/api/v1/session/oidc";
const CALLBACK_PATH = `${START_PATH}/callback`;
/** The path to return to after sign-in has to fit in a cookie. */
const MAX_RETURN_LENGTH = 2_000;
/** Matches a path that is no page of the console: `//host`, `/api/…`, or a first segment with percent-encoding. */
const NOT_A_PAGE = /^\/(?:\/|api\/|[^/?#]*%)/;
const MAX_NAME_LENGTH = 120;

const startQuery = z.object({
  returnTo: z.string().optional().describe("A path of the console, with its query. Anything else counts as `/`."),
  moved: z.string().optional().describe("Set by Onceflow once it has sent the browser to the console's own address."),
});

const startSchema = {
  summary: "Send a browser to the identity provider to sign in",
  security: [],
  querystring: startQuery,
  response: { 302: z.null().describe("To the provider, or back to the console if that fails") },
};

export function addOidcRoutes(app: App, access: Access): void {
  const { settings, sessions, throttle, failureCookie, proxies, isSecure, consoleUrl, log } = access;
  // The challenge (state, nonce and PKCE verifier) is kept in a cookie, so any node can finish a sign-in, and starting
  // a sign-in writes nothing to the store.
  const challengeCookie = new HttpOnlyCookie(
    { name: "onceflow-sign-in", lifetimeMs: 15 * 60_000, sameSite: "lax" },
    isSecure,
  );
  let client: OidcClient | undefined;

  async function loadProvider(): Promise<{ client: OidcClient; oidc: OidcSettings }> {
    const { oidc } = settings;
    if (!oidc) throw oidcFailure("oidc-off");
    // Imported here, so that openid-client is never loaded unless someone signs in by OIDC.
    const { OidcClient } = await import("./oidc-client.ts");
    client ??= new OidcClient(oidc);
    return { client, oidc };
  }

  async function start(reply: FastifyReply, returnTo: string): Promise<string> {
    const challenge = { state: randomSecret(), nonce: randomSecret(), verifier: randomSecret() };
    const url = await (await loadProvider()).client.signInUrl(consoleUrl() + CALLBACK_PATH, challenge);
    challengeCookie.set(reply, encodeChallenge(challenge, returnTo));
    return url;
  }

  async function finish(request: FastifyRequest, reply: FastifyReply, challenge: OidcChallenge): Promise<void> {
    const { client, oidc } = await loadProvider();
    const callbackUrl = new URL(consoleUrl() + CALLBACK_PATH + request.url.replace(/^[^?]*/, ""));
    if (!challenge.state || callbackUrl.searchParams.get("state") !== challenge.state)
      throw oidcFailure("sign-in-expired");
    challengeCookie.clear(reply);
    const address = proxies.addressOf(request.raw);
    await throttle.waitForSlot(address);
    const claims = await client.redeem(callbackUrl, challenge).catch((error) => {
      throttle.countFailure(address, randomSecret());
      throw error;
    });
    const { id, ...holder } = personOf(claims, oidc);
    if (holder.roles.length === 0)
      throw oidcFailure("no-role", `the account ${id} has none in the claim ${oidc.rolesClaim}`);
    await sessions.begin(reply, holder, { via: "oidc", id, roles: holder.roles.join(" ") });
    failureCookie.clear(reply);
  }

  /** Logs the failure and puts it in a cookie for the console to show. Thrown, it would show a person raw JSON. */
  function recordFailure(reply: FastifyReply, error: unknown): void {
    if (!(error instanceof Problem && isOidcFailureCode(error.code))) throw error;
    log.warn({ code: error.code, cause: typeof error.cause === "string" ? error.cause : undefined }, "sign-in failed");
    failureCookie.set(reply, error.code);
  }

  app.get(START_PATH, { schema: startSchema }, async ({ query, host }, reply) => {
    const returnTo = localPath(query.returnTo);
    // The identity provider sends the browser back to the console's configured host, which would not get a challenge
    // cookie that was set under another host name. So redirect the browser to the configured host first.
    if (settings.oidc && !query.moved && host !== new URL(consoleUrl()).host) {
      return reply.redirect(`${consoleUrl()}${START_PATH}?${new URLSearchParams({ returnTo, moved: "1" })}`);
    }
    const url = await start(reply, returnTo).catch((error) => recordFailure(reply, error));
    return reply.redirect(url ?? returnTo);
  });

  app.get(CALLBACK_PATH, { schema: { hide: true } }, async (request, reply) => {
    const { returnTo, ...challenge } = decodeChallenge(challengeCookie.read(request) ?? "");
    await finish(request, reply, challenge).catch((error) => recordFailure(reply, error));
    return reply.redirect(returnTo);
  });
}

function encodeChallenge({ state, nonce, verifier }: OidcChallenge, returnTo: string): string {
  return [state, nonce, verifier, Buffer.from(returnTo).toString("base64url")].join(".");
}

function decodeChallenge(cookie: string): OidcChallenge & { returnTo: string } {
  const [state = "", nonce = "", verifier = "", returnTo = ""] = cookie.split(".");
  return { state, nonce, verifier, returnTo: localPath(Buffer.from(returnTo, "base64url").toString()) };
}

/**
 * Gives `text` if it is a path of the console, and `/` otherwise, so that a sign-in link cannot redirect to another
 * site. `text` is parsed as a browser would parse it, because `/\host` and `/.//host` only look like local paths.
 */
function localPath(text = "/"): string {
  const origin = "http://console.invalid";
  const url = text.startsWith("/") && URL.canParse(text, origin) ? new URL(text, origin) : undefined;
  if (url?.origin !== origin) return "/";
  const path = url.pathname + url.search + url.hash;
  return NOT_A_PAGE.test(path) || path.length > MAX_RETURN_LENGTH ? "/" : path;
}

/**
 * Reads a person's identity and roles from an ID token. The audit log's `actor` is `Ann Lee <ann@example.com>`: people
 * can often choose their display name, so the account is always added. Nobody can pose as another actor, because
 * `sanitise` removes angle brackets from the ID token's claims, and no API token's name may contain any.
 */
function personOf(
  claims: Record<string, unknown>,
  { roles, rolesClaim }: OidcSettings,
): SessionHolder & { id: string } {
  // Unlike an account name or a display name, this id never changes and is never given to another person.
  const id = sanitise(claims.oid) || sanitise(claims.sub);
  const account = sanitise(claims.preferred_username) || id;
  const name = sanitise(claims.name) || account;
  const claimed = [claims[rolesClaim]].flat();
  const grantedRoles = Object.keys(roles).filter((role) => claimed.includes(role));
  return { id, name, actor: `${name} <${account}>`, tokenHash: null, roles: grantedRoles };
}

function sanitise(claim: unknown): string {
  if (typeof claim !== "string") return "";
  const words = claim.replace(/[<>\s\p{Cc}\p{Bidi_Control}]+/gu, " ");
  return words.slice(0, MAX_NAME_LENGTH).trim().toWellFormed();
}
