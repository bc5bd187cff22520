import type { HookRequest } from "../../../core/source.ts";
import {
  type CredentialLocation,
  isSameSecret,
  missingCredential,
  type RequestCredentials,
  unauthorized,
  type WebhookAuth,
} from "./auth.ts";
import type { TokenSettings } from "./settings.ts";

/** The two places that OAuth and CloudEvents senders put a token. */
export const BEARER: CredentialLocation = { header: "authorization", query: "access_token" };

export function tokenAuth({ secrets, header, query }: TokenSettings): WebhookAuth {
  const carrier = header || query ? { header, query } : BEARER;
  return {
    location: carrier,

    verify(request) {
      const token = readToken(request, carrier);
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
export function readToken({ headers, queries }: HookRequest, { header, query }: CredentialLocation): string {
  const token = (header && headers[header]?.replace(/^Bearer +/i, "")) || (query && queries[query]);
  if (token) return token;

  const places = [header && `the ${header} header`, query && `the query parameter ${query}`];
  throw missingCredential(`token in ${places.filter(Boolean).join(" or ")}`);
}
