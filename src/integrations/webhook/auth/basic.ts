import { Problem } from "../../../core/problem.ts";
import { isSameSecret, missingCredential, unauthorized, type WebhookAuth } from "./auth.ts";
import type { BasicSettings } from "./settings.ts";

const BASIC = /^Basic +(\S+)$/i;

export function basicAuth({ username, secrets }: BasicSettings): WebhookAuth {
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
