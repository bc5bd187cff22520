import { Problem } from "../../../core/problem.ts";
import type { WebhookAuth } from "./auth.ts";
import type { JwtVerifier } from "./jwt-verifier.ts";
import type { JwtSettings } from "./settings.ts";
import { BEARER, readToken } from "./token.ts";

export function jwtAuth(settings: JwtSettings): WebhookAuth {
  let verifier: Promise<JwtVerifier> | undefined;
  return {
    async verify(request, now) {
      const token = readToken(request, BEARER);
      // Loaded on first use, so that no command pays for jose at start.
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
