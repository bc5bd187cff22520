import type { FastifyReply, FastifyRequest } from "fastify";
import { Problem } from "../../core/problem.ts";
import { HttpOnlyCookie, type IsSecure } from "./browsers.ts";

const FAILURES = {
  "oidc-off": {
    problem: "No identity provider is set up here.",
    mend: "Sign in with a token, or have signIn.oidc added to the configuration.",
  },
  "provider-unreachable": {
    problem: "Onceflow cannot reach the identity provider.",
    mend: "Try again in a moment. Onceflow's log has the cause.",
  },
  "issuer-wrong": {
    problem: "The identity provider does not know the issuer that Onceflow is set up with.",
    mend: "An administrator has to check signIn.oidc.issuer.",
  },
  "client-refused": {
    problem: "The identity provider refused Onceflow's client secret, which may have expired.",
    mend: "An administrator has to check signIn.oidc.clientId and secret.",
  },
  "sign-in-refused": {
    problem: "The sign-in was cancelled, or the identity provider refused it.",
    mend: "Try again, or ask an administrator whether you are assigned to this application.",
  },
  "sign-in-expired": {
    problem: "This sign-in took too long, or did not begin in this browser window.",
    mend: "Try again, with cookies allowed.",
  },
  "answer-invalid": {
    problem: "The identity provider's answer could not be verified.",
    mend: "Try again. If it lasts, an administrator has to look at Onceflow's log and its machine's clock.",
  },
  "no-role": {
    problem: "Your account has no role that lets it use Onceflow.",
    mend: "Ask an administrator to assign you one, and then sign in again.",
  },
  "too-many-attempts": {
    problem: "Too many sign-ins from this address have failed.",
    mend: "Wait a moment and try again.",
  },
  "store-unavailable": {
    problem: "Onceflow cannot use its database, where it keeps who is signed in.",
    mend: "Try again in a moment. Onceflow's log has the cause.",
  },
};
export type OidcFailureCode = keyof typeof FAILURES;

export const isOidcFailureCode = (code: string): code is OidcFailureCode => Object.hasOwn(FAILURES, code);

/** `cause` goes into the log, so pass error codes and never free text that the identity provider sent. */
export function oidcFailure(code: OidcFailureCode, cause?: string): Problem {
  return new Problem({ code, ...FAILURES[code] }, { cause });
}

/**
 * Tells the console why a sign-in failed, by a code in a cookie. A message in the URL would let anyone who sends a link
 * make the console show any text.
 */
export class FailureCookie {
  readonly #cookie: HttpOnlyCookie;

  constructor(isSecure: IsSecure) {
    this.#cookie = new HttpOnlyCookie({ name: "onceflow-failure", lifetimeMs: 30_000, sameSite: "strict" }, isSecure);
  }

  read(request: FastifyRequest): Problem | undefined {
    const code = this.#cookie.read(request) ?? "";
    return isOidcFailureCode(code) ? oidcFailure(code) : undefined;
  }

  set(reply: FastifyReply, code: OidcFailureCode): void {
    this.#cookie.set(reply, code);
  }

  clear(reply: FastifyReply): void {
    this.#cookie.clear(reply);
  }
}
