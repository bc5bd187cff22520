// The ways of authenticating a sender that the auth setting can choose.

import { Problem } from "../../../core/problem.ts";
import type { HookRequest } from "../../../core/source.ts";
import type { WebhookSettings } from "../settings.ts";
import {
  type CredentialLocation,
  isSameSecret,
  missingCredential,
  type RequestCredentials,
  type SampleRequest,
  unauthorized,
  type WebhookAuth,
} from "./auth.ts";
import type { JwtVerifier } from "./jwt-verifier.ts";
import type { BasicAuthSettings, JwtAuthSettings, TokenAuthSettings, WebhookAuthSettings } from "./settings.ts";
import { github, hmac, shopify, signatureAuth, slack, standardWebhooks, stripe } from "./signatures.ts";

/** The two places that OAuth and CloudEvents senders put a token. */
const BEARER: CredentialLocation = { header: "authorization", query: "access_token" };
const BASIC = /^Basic +(\S+)$/i;

export function createAuth(settings: WebhookAuthSettings): WebhookAuth {
  switch (settings.type) {
    case "none":
      return { verify() {}, sign: () => ({ headers: {}, queries: {} }) };
    case "standard-webhooks":
      return signatureAuth(standardWebhooks("webhook"), settings);
    case "svix":
      return signatureAuth(standardWebhooks("svix"), settings);
    case "github":
      return signatureAuth(github, settings);
    case "stripe":
      return signatureAuth(stripe, settings);
    case "shopify":
      return signatureAuth(shopify, settings);
    case "slack":
      return signatureAuth(slack, settings);
    case "hmac": {
      const { secrets, header, timestamp } = settings;
      return { ...signatureAuth(hmac(settings), { secrets, tolerance: timestamp?.tolerance }), location: { header } };
    }
    case "token":
      return tokenAuth(settings);
    case "basic":
      return basicAuth(settings);
    case "jwt":
      return jwtAuth(settings);
  }
}

/**
 * The headers and query parameters with which the source would accept this request. `sample.id` is among them only if
 * the sender's scheme has a header for an id. Throws the problem `cannot-sign` for a source that takes JWTs.
 */
export function signSample(settings: WebhookSettings, sample: SampleRequest): RequestCredentials {
  return createAuth(settings.auth).sign(sample);
}

function tokenAuth({ secrets, header, query }: TokenAuthSettings): WebhookAuth {
  const location = header || query ? { header, query } : BEARER;
  return {
    location,

    verify(request) {
      const token = readToken(request, location);
      if (secrets.some((secret) => isSameSecret(token, secret))) return;
      throw unauthorized(
        "token-invalid",
        "The token is not one of the source's secrets.",
        "Check that both sides have the same token.",
      );
    },

    sign(): RequestCredentials {
      const [token] = secrets;
      if (query && !header) return { headers: {}, queries: { [query]: token } };
      if (header && header !== "authorization") return { headers: { [header]: token }, queries: {} };
      return { headers: { authorization: `Bearer ${token}` }, queries: {} };
    },
  };
}

/** The token in the header, else the one in the query. Throws a problem if there is neither. */
function readToken({ headers, queries }: HookRequest, { header, query }: CredentialLocation): string {
  const token = (header && headers[header]?.replace(/^Bearer +/i, "")) || (query && queries[query]);
  if (token) return token;

  const places = [header && `the ${header} header`, query && `the query parameter ${query}`];
  throw missingCredential(`token in ${places.filter(Boolean).join(" or ")}`);
}

function basicAuth({ username, secrets }: BasicAuthSettings): WebhookAuth {
  return {
    verify({ headers }) {
      const [, encoded] = BASIC.exec(headers.authorization ?? "") ?? [];
      if (!encoded) {
        // Some senders offer their password only when they are challenged.
        const { details } = missingCredential("Authorization: Basic header");
        throw new Problem({ ...details, headers: { "www-authenticate": 'Basic realm="onceflow"' } });
      }

      const given = Buffer.from(encoded, "base64").toString();
      if (secrets.some((password) => isSameSecret(given, `${username}:${password}`))) return;
      throw unauthorized(
        "password-invalid",
        "The user name or the password is wrong.",
        "Check them against the source's username and secrets.",
      );
    },

    sign() {
      const encoded = Buffer.from(`${username}:${secrets[0]}`).toString("base64");
      return { headers: { authorization: `Basic ${encoded}` }, queries: {} };
    },
  };
}

function jwtAuth(settings: JwtAuthSettings): WebhookAuth {
  let verifier: Promise<JwtVerifier> | undefined;
  return {
    async verify(request, now) {
      const token = readToken(request, BEARER);
      // Loaded on first use, so that the jose library does not slow down every command's start.
      verifier ??= import("./jwt-verifier.ts").then(({ JwtVerifier }) => new JwtVerifier(settings));
      await (await verifier).verify(token, now);
    },

    sign() {
      throw new Problem({
        code: "cannot-sign",
        problem: "This source takes a JWT, which only its issuer can sign.",
        mend: 'Get a token from the issuer and pass it with --header "Authorization: Bearer <token>".',
      });
    },
  };
}
