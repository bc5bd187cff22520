import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from "jose";
import { Problem } from "../../../core/problem.ts";
import { unauthorized } from "./auth.ts";
import type { JwtAuthSettings } from "./settings.ts";

const PUBLIC_KEY_ALGORITHMS = [
  "RS256",
  "RS384",
  "RS512",
  "PS256",
  "PS384",
  "PS512",
  "ES256",
  "ES384",
  "ES512",
  "EdDSA",
];
const CLOCK_TOLERANCE_SECONDS = 60;

export class JwtVerifier {
  readonly #settings: JwtAuthSettings;
  readonly #findKey: JWTVerifyGetKey;

  constructor(settings: JwtAuthSettings) {
    this.#settings = settings;
    const keySet = createRemoteJWKSet(new URL(settings.keySet));
    this.#findKey = (header, token) =>
      keySet(header, token).catch((error) => {
        const wasKeySetFetched =
          error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys;
        throw wasKeySetFetched ? error : keySetUnavailable(error);
      });
  }

  async verify(token: string, now: number): Promise<void> {
    const claims = await this.#readClaims(token, now);
    for (const [name, wanted] of Object.entries(this.#settings.claims)) {
      const values = [claims[name]].flat();
      if (!wanted.some((value) => values.includes(value))) throw lacksClaim(name);
    }
  }

  async #readClaims(token: string, now: number): Promise<JWTPayload> {
    try {
      const { payload } = await jwtVerify(token, this.#findKey, {
        issuer: this.#settings.issuer,
        audience: this.#settings.audience,
        algorithms: PUBLIC_KEY_ALGORITHMS,
        requiredClaims: ["exp"],
        currentDate: new Date(now),
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      return payload;
    } catch (error) {
      if (!(error instanceof errors.JOSEError)) throw error;
      throw unauthorized(
        "token-invalid",
        whyRefused(error),
        "Send a current token from the source's issuer, for its audience.",
      );
    }
  }
}

function whyRefused(error: errors.JOSEError): string {
  if (error instanceof errors.JWTExpired) return "The token has expired.";
  if (error instanceof errors.JWTClaimValidationFailed) return `The token's ${error.claim} claim is missing or wrong.`;
  return "The token is not a JWT signed by a key of the source's key set.";
}

function lacksClaim(name: string): Problem {
  return new Problem({
    code: "claim-missing",
    status: 403,
    problem: `The token is valid, but its ${name} claim holds no value that the source asks for.`,
    mend: "Grant it to the sender, or add the sender's value to the source's claims.",
  });
}

/** Not a 401: the token may well be good, and Event Grid never sends an event again after a 401. */
function keySetUnavailable(cause: unknown): Problem {
  return new Problem(
    {
      code: "key-set-unavailable",
      status: 503,
      problem: "The issuer's key set could not be fetched, so the token could not be checked.",
      mend: "Send the request again. If this lasts, check the source's keySet URL.",
    },
    { cause },
  );
}
