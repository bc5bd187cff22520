// Authentication: finds out who made a request, from a bearer token or a session cookie.
import type { FastifyRequest } from "fastify";
import type { Clock } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import { Problem } from "../../core/problem.ts";
import { findToken } from "../../operations/tokens.ts";
import type { TokenRecord } from "../../store/access.ts";
import type { Store } from "../../store/store.ts";
import { type IsSecure, refuseCrossSiteRequest } from "./browsers.ts";
import { FailureCookie } from "./oidc-failures.ts";
import { TrustedProxies } from "./proxies.ts";
import { type ApiCaller, Sessions } from "./sessions.ts";
import type { AccessSettings } from "./settings.ts";
import { SignInThrottle } from "./throttle.ts";

export interface AccessOptions {
  access: AccessSettings;
  /** The URL at which people reach the console. It is known only once the server listens. */
  consoleUrl(): string;
  store: Pick<Store, "access">;
  clock: Clock;
  log: Log;
}

export type Access = ReturnType<typeof createAccess>;

interface AuthenticatorOptions {
  store: Pick<Store, "access">;
  sessions: Sessions;
  throttle: SignInThrottle;
  proxies: TrustedProxies;
}

/** Builds the parts that sign-in and authentication share. */
export function createAccess({ access: { server, signIn: settings }, consoleUrl, store, clock, log }: AccessOptions) {
  const proxies = new TrustedProxies(server.trustedProxies);
  // A request for the console's own https URL also counts as secure. Otherwise, behind a proxy that is missing from
  // trustedProxies, every request would look like plain HTTP, and cookies would lose their Secure flag.
  const isSecure: IsSecure = ({ raw, host }) =>
    proxies.isSecure(raw) || `${consoleUrl()}/`.toLowerCase().startsWith(`https://${host}/`);
  const throttle = new SignInThrottle(clock, log);
  const sessions = new Sessions({ records: store.access.sessions, settings, proxies, isSecure, clock });
  const authenticator = new Authenticator({ store, sessions, throttle, proxies });
  const failureCookie = new FailureCookie(isSecure);
  return { settings, proxies, isSecure, throttle, sessions, authenticator, failureCookie, consoleUrl, clock, log };
}

/** Identifies a request's caller by the bearer token, or else by the session cookie. Rejects if neither is valid. */
export class Authenticator {
  readonly #options: AuthenticatorOptions;

  constructor(options: AuthenticatorOptions) {
    this.#options = options;
  }

  async identify(request: FastifyRequest): Promise<ApiCaller> {
    const { sessions } = this.#options;
    const secret = readTokenSecret(request.headers.authorization);
    if (secret) {
      const { name, scopes } = await this.checkToken(request, secret);
      return { name, actor: name, via: "token", scopes, expiresAt: null };
    }
    if (!sessions.hasCookie(request)) throw unauthorized("The request has no bearer token.");
    refuseCrossSiteRequest(request);
    const caller = await sessions.callerOf(request);
    if (!caller) throw unauthorized("This session has ended.", "Sign in again.");
    return caller;
  }

  async checkToken(request: FastifyRequest, secret: string): Promise<TokenRecord> {
    const { store, throttle, proxies } = this.#options;
    // Read the address before any await: a socket that has closed no longer knows its address.
    const address = proxies.addressOf(request.raw);
    const token = await findToken(store.access, secret);
    await throttle.check(address, secret, token !== undefined);
    if (!token) throw unauthorized("This token is not valid.");
    if (token.revokedAt !== null) throw unauthorized("This token was revoked.");
    return token;
  }
}

/**
 * Reads the token from an Authorization header, in three forms: Bearer; no scheme, because a Power Platform connector
 * sends its API key as it was pasted; and Basic with the token as password, which is all that a connector can send
 * through an on-premises gateway.
 */
function readTokenSecret(authorization = ""): string | undefined {
  const [, scheme = "", credentials = authorization] = /^(Bearer|Basic)(?: +|$)(.*)$/i.exec(authorization) ?? [];
  if (scheme.toLowerCase() !== "basic") return credentials;
  return /:(.*)/s.exec(Buffer.from(credentials, "base64").toString())?.[1];
}

function unauthorized(
  problem: string,
  mend = 'Send one from "onceflow tokens create". To reset the admin token, restart with a new ONCEFLOW_ADMIN_TOKEN.',
): Problem {
  return new Problem({ code: "unauthorized", status: 401, headers: { "www-authenticate": "Bearer" }, problem, mend });
}
