import { createHash, randomUUID, X509Certificate } from "node:crypto";
import { jwtVerify } from "jose";
import { startSink } from "./sink.ts";

export const FLOW_AUDIENCE = "https://service.flow.microsoft.com/";

const TENANT = "contoso.test";
const CLIENT_ID = "11111111-2222-3333-4444-555555555555";
const TOKEN_PATH = `/${TENANT}/oauth2/v2.0/token`;
const FORM_TYPE = /^application\/x-www-form-urlencoded(?:;charset=utf-8)?$/;
const LIFETIME_SECONDS = 3_600;

/** A stand-in for Entra ID's token endpoint, with one app. `certificate` is the PEM text registered for that app. */
export async function startEntra(clock, { certificate } = {}) {
  const server = await startSink(answer);
  const entra = {
    server,
    secret: "s3cret~of+the/app",
    /** Each token's audience and expiry. Clear the map to revoke every token. */
    issued: new Map(),
    admits(token, audience) {
      const grant = entra.issued.get(token);
      return grant?.audience === audience && clock.now() < grant.expiresAt;
    },
  };
  entra.auth = { type: "entra", tenant: TENANT, clientId: CLIENT_ID, secret: entra.secret, authority: server.url };

  async function answer({ method, url, headers, text }) {
    const form = Object.fromEntries(new URLSearchParams(text));
    if (new URL(url, server.url).pathname !== TOKEN_PATH) return refusal(400, 90002, text);
    if (method !== "POST" || !FORM_TYPE.test(headers["content-type"])) return 400;
    if (form.grant_type !== "client_credentials") return refusal(400, 70003, text);
    if (form.client_id !== CLIENT_ID) return refusal(400, 700016, text);
    if (!form.scope?.endsWith("/.default")) return refusal(400, 1002012, text);
    if (form.client_assertion && !(await isValidAssertion(form))) return refusal(401, 700027, text);
    if (!form.client_assertion && form.client_secret !== entra.secret) return refusal(401, 7000215, text);

    const token = randomUUID();
    const audience = form.scope.slice(0, -"/.default".length);
    entra.issued.set(token, { audience, expiresAt: clock.now() + LIFETIME_SECONDS * 1_000 });
    const body = JSON.stringify({ token_type: "Bearer", expires_in: LIFETIME_SECONDS, access_token: token });
    return { status: 200, body };
  }

  async function isValidAssertion({ client_assertion: assertion, client_assertion_type: type }) {
    if (!certificate || type !== "urn:ietf:params:oauth:client-assertion-type:jwt-bearer") return false;
    const { publicKey, raw } = new X509Certificate(certificate);
    const verified = await jwtVerify(assertion, publicKey, {
      algorithms: ["PS256"],
      typ: "JWT",
      audience: server.url + TOKEN_PATH,
      issuer: CLIENT_ID,
      subject: CLIENT_ID,
      requiredClaims: ["jti", "nbf", "exp"],
      // MSAL dates an assertion by the system's time, rounded to the nearest second, and not by the test's clock.
      clockTolerance: 1,
    }).catch(() => undefined);
    return verified?.protectedHeader["x5t#S256"] === createHash("sha256").update(raw).digest("base64url");
  }

  return entra;
}

/** The error quotes the request, secret included, so that a test can tell if the product repeats an error's text. */
function refusal(status, code, request) {
  const error = { error: "invalid_request", error_description: `AADSTS${code}: ${request}`, error_codes: [code] };
  return { status, body: JSON.stringify(error) };
}
