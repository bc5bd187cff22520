// Gets one new token from Entra ID through Microsoft's libraries, which are loaded on first use.

import type { INetworkModule, NodeAuthOptions } from "@azure/msal-node";
import { z } from "zod";
import type { Clock } from "../../core/clock.ts";
import { importOptional } from "../../core/package.ts";
import { Problem } from "../../core/problem.ts";
import type { HttpClient } from "../http/client.ts";
import { type HttpResult, jsonOf } from "../http/result.ts";
import { readUrl } from "../http/url.ts";
import type { EntraApp, EntraSettings, ManagedIdentity } from "./settings.ts";

export interface GrantedToken {
  kind: "granted";
  token: string;
  lifetimeMs: number;
}

export interface TokenFailure {
  kind: "failed";
  /** A clause that completes "because …", with no secret in it. */
  cause: string;
}

export type TokenResult = GrantedToken | TokenFailure;

/** The token must be printable ASCII, since it is sent in a header. */
const tokenReply = z.object({ access_token: z.string().regex(/^[!-~]+$/), expires_in: z.coerce.number().positive() });

const ERROR_MEANINGS: Record<string, string> = {
  AADSTS90002: "the tenant was not found",
  AADSTS500011: "the audience was not found in the tenant",
  AADSTS700016: "the client id was not found in the tenant",
  AADSTS700027: "the certificate is not one of the app's",
  AADSTS7000215: "the secret is wrong",
  AADSTS7000222: "the secret has expired",
};

/** Signs in with an app's secret or certificate. Never rejects. */
export async function signInAsApp(app: EntraApp, http: HttpClient, timeoutMs: number): Promise<TokenResult> {
  let result: HttpResult | undefined;
  const networkClient: INetworkModule = {
    sendGetRequestAsync: () => Promise.reject(new Error("The authority's metadata is given, so nothing is fetched.")),
    async sendPostRequestAsync(url, { headers, body = "" } = {}) {
      const request = { ...readUrl(url), method: "POST", headers: { ...headers, "user-agent": "onceflow" } };
      result = await http.send({ ...request, body: Buffer.from(body) }, timeoutMs);
      if (result.kind !== "reply") throw new Error(result.cause);
      return { status: result.status, headers: {}, body: JSON.parse(new TextDecoder().decode(result.body)) };
    },
  };

  try {
    const { ConfidentialClientApplication } = await import("@azure/msal-node");
    // A new MSAL client has an empty cache, so it cannot return an old token that has since been refused.
    const msal = new ConfidentialClientApplication({ auth: msalOptionsOf(app), system: { networkClient } });
    // This value turns regions off. Otherwise an environment variable could make MSAL call a regional endpoint.
    await msal.acquireTokenByClientCredential({ scopes: [scopeOf(app)], azureRegion: "DisableMsalForceRegion" });
  } catch {
    // MSAL's error is dropped, since it may quote the secret. If a request was sent, `result` tells what went wrong.
  }
  if (result) return readTokenReply(result);
  // MSAL sends nothing for `common`, `organizations` or `consumers`, or if it cannot sign with the certificate's key.
  return {
    kind: "failed",
    cause: "the tenant is not one directory's id or domain, or the certificate's key cannot sign",
  };
}

/** Uses `@azure/identity`, since each kind of Azure host has its own way to issue these tokens. Never rejects. */
export async function signInAsManagedIdentity(
  identity: ManagedIdentity,
  clock: Clock,
  timeoutMs: number,
): Promise<TokenResult> {
  const requestedAt = clock.now();
  try {
    const { ManagedIdentityCredential } = await importOptional(import("@azure/identity"), {
      code: "identity-not-installed",
      problem: "The package for managed identities is not installed.",
      packages: ["@azure/identity@4.13.1"],
    });
    const credential = new ManagedIdentityCredential(identity.clientId ? { clientId: identity.clientId } : {});
    const granted = await credential.getToken(scopeOf(identity), { abortSignal: AbortSignal.timeout(timeoutMs) });
    return { kind: "granted", token: granted.token, lifetimeMs: granted.expiresOnTimestamp - requestedAt };
  } catch (error) {
    // The package's error is not shown, because it may quote the request.
    const detail = error instanceof Problem ? error.message : "Is it assigned to the resource that Onceflow runs on?";
    return { kind: "failed", cause: `the managed identity could not sign in (${detail})` };
  }
}

/**
 * An audience's final slash is kept, which gives `//.default`: a flow refuses a token whose audience lacks the slash.
 */
function scopeOf({ audience }: EntraSettings): string {
  return `${audience}/.default`;
}

/** The authority is declared known and its endpoints are given, so that MSAL makes no discovery call. */
function msalOptionsOf({ authority, tenant, clientId, credential }: EntraApp): NodeAuthOptions {
  const { host } = new URL(authority);
  const endpoints = `${authority}/${tenant}/oauth2/v2.0`;
  return {
    clientId,
    // MSAL demands https in `authority`, but calls only `token_endpoint`, which may be plain http on loopback.
    authority: `https://${host}/${tenant}`,
    knownAuthorities: [host],
    authorityMetadata: JSON.stringify({
      authorization_endpoint: `${endpoints}/authorize`,
      token_endpoint: `${endpoints}/token`,
    }),
    ...(typeof credential === "string"
      ? { clientSecret: credential }
      : {
          clientCertificate: {
            thumbprintSha256: credential.thumbprint,
            privateKey: credential.key.export({ type: "pkcs8", format: "pem" }).toString(),
          },
        }),
  };
}

/**
 * Reads Entra ID's raw reply, because MSAL's result has only an expiry date by the system's time, which need not be
 * that of our `Clock`.
 */
function readTokenReply(result: HttpResult): TokenResult {
  if (result.kind !== "reply") return { kind: "failed", cause: result.cause };

  const { data } = tokenReply.safeParse(jsonOf(result));
  if (data) return { kind: "granted", token: data.access_token, lifetimeMs: data.expires_in * 1_000 };

  // Only the error's code is kept: its description may quote the request.
  const [code] = /AADSTS\d{1,10}/.exec(result.body.toString()) ?? [];
  const meaning = code && ERROR_MEANINGS[code];
  const cause = `it answered ${result.status} with ${code ?? "no token"}${meaning ? ` (${meaning})` : ""}`;
  return { kind: "failed", cause };
}
