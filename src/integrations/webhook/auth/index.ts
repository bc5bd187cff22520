import type { WebhookAuth } from "./auth.ts";
import { basicAuth } from "./basic.ts";
import { jwtAuth } from "./jwt.ts";
import { github, hmac, shopify, slack, standardWebhooks, stripe } from "./schemes.ts";
import type { AuthSettings } from "./settings.ts";
import { signatureAuth } from "./signature.ts";
import { tokenAuth } from "./token.ts";

export function createAuth(settings: AuthSettings): WebhookAuth {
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
