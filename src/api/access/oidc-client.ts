import * as openid from "openid-client";
import { networkErrorCause } from "../../clients/http/result.ts";
import { Problem } from "../../core/problem.ts";
import { type OidcFailureCode, oidcFailure } from "./oidc-failures.ts";
import type { OidcSettings } from "./settings.ts";

const TIMEOUT_SECONDS = 10;

/** Random values that tie the identity provider's answer to the browser that started the sign-in. */
export interface OidcChallenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** The authorization code flow with PKCE. Each method rejects with one of the problems in `oidc-failures.ts`. */
export class OidcClient {
  readonly #settings: OidcSettings;
  #provider: Promise<openid.Configuration> | undefined;

  constructor(settings: OidcSettings) {
    this.#settings = settings;
  }

  async signInUrl(redirectUri: string, { state, nonce, verifier }: OidcChallenge): Promise<string> {
    const url = openid.buildAuthorizationUrl(await this.#discover(), {
      redirect_uri: redirectUri,
      // Without `profile`, Entra ID leaves out the person's names and object id.
      scope: "openid profile",
      state,
      nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return url.href;
  }

  /**
   * Exchanges the authorization code, and gives the verified claims of the ID token. `callbackUrl` is the redirect URI
   * with the query that the provider added.
   */
  async redeem(callbackUrl: URL, { state, nonce, verifier }: OidcChallenge): Promise<openid.IDToken> {
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await openid.authorizationCodeGrant(await this.#discover(), callbackUrl, checks).catch((error) => {
      throw toProblem(error, failureCodeOf(error));
    });
    const claims = tokens.claims();
    if (!claims) throw oidcFailure("answer-invalid", "no ID token");
    return claims;
  }

  /**
   * Fetches the identity provider's metadata at the first sign-in, so that its outage cannot delay Onceflow's start.
   */
  #discover(): Promise<openid.Configuration> {
    const { clientId, secret } = this.#settings;
    const issuer = new URL(this.#settings.issuer);
    const execute = [openid.enableNonRepudiationChecks];
    if (issuer.protocol === "http:") execute.push(openid.allowInsecureRequests);
    const options = { execute, timeout: TIMEOUT_SECONDS, [openid.customFetch]: fetchFromProvider };
    this.#provider ??= openid.discovery(issuer, clientId, secret, undefined, options).catch((error) => {
      this.#provider = undefined;
      throw toProblem(error, "issuer-wrong");
    });
    return this.#provider;
  }
}

/** A `fetch` that reports a network error, a 5xx or a 429 as `provider-unreachable`, and not as a refused sign-in. */
const fetchFromProvider: openid.CustomFetch = async (url, options) => {
  const response = await fetch(url, options as RequestInit).catch((error) => {
    throw oidcFailure("provider-unreachable", networkErrorCause(error.cause instanceof Error ? error.cause : error));
  });
  if (response.status < 500 && response.status !== 429) return response;
  await response.body?.cancel();
  throw oidcFailure("provider-unreachable", `it answered ${response.status}`);
};

function failureCodeOf(error: Error): OidcFailureCode {
  if (error instanceof openid.AuthorizationResponseError) return "sign-in-refused";
  if (error instanceof openid.WWWAuthenticateChallengeError) return "client-refused";
  if (!(error instanceof openid.ResponseBodyError)) return "answer-invalid";
  return error.error === "invalid_grant" ? "sign-in-expired" : "client-refused";
}

function toProblem(error: Error, code: OidcFailureCode): Problem {
  if (error.cause instanceof Problem) return error.cause;
  if (error instanceof openid.AuthorizationResponseError || error instanceof openid.ResponseBodyError) {
    const codes = [/^\w{1,50}$/.exec(error.error), /AADSTS\d{1,10}/.exec(error.error_description ?? "")];
    return oidcFailure(code, codes.flatMap((match) => match ?? []).join(", "));
  }
  // The messages of openid-client are safe to log: they name the claim or the check that failed, and quote no value.
  const { message } =
    error.cause instanceof Error && error.cause.name === "OperationProcessingError" ? error.cause : error;
  return oidcFailure(code, message);
}
