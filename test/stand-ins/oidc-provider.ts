// A strict stand-in for one tenant of Entra ID: its v2.0 paths, claims and error codes, and a page to sign in on.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { onTestFinished } from "vitest";

const TENANT = "7d3f1c2a-5b6e-4f80-9a1b-2c3d4e5f6a7b";
const CLIENT_ID = "0c9e8d7f-6a5b-4c3d-8e2f-1a0b9c8d7e6f";
const CLIENT_SECRET = "Xy8Q~client.secret_for-tests";
const CALLBACK_PATH = "/api/v1/session/oidc/callback";
const ROLES = { "Onceflow.Reader": "read", "Onceflow.Operator": "operate", "Onceflow.Admin": "admin" };

/** The sign-in page has a button for each, with their name on it. Like Entra ID, it gives no claim for no roles. */
const PEOPLE = [
  { name: "Olga Operator", preferred_username: "olga@contoso.example", roles: ["Onceflow.Operator"] },
  { name: "Rita Reader", preferred_username: "rita@contoso.example", roles: ["Onceflow.Reader"] },
  { name: "Adam Admin", preferred_username: "adam@contoso.example", roles: ["Onceflow.Admin"] },
  { name: "Nora Nobody", preferred_username: "nora@contoso.example" },
];

const digest = (value, encoding = "base64url") => createHash("sha256").update(value).digest(encoding);
const asHtml = (value) => value.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const oidOf = ({ preferred_username = "" }) =>
  digest(preferred_username, "hex").replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
const keys = generateKeyPair("RS256");

const json = (status, body) => ({
  status,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});
const refusal = (status, error, description) => json(status, { error, error_description: description });
const page = (status, content) => ({
  status,
  headers: { "content-type": "text/html; charset=utf-8" },
  body: `<!doctype html><html lang="en"><title>Sign in to your account</title><body>${content}</body></html>`,
});

/**
 * Runs until the test ends. Put `provider.settings` under `signIn.oidc`, and call `provider.register(service.url)`.
 * A test may set `isDown`, `claims` (which override those of the next ID tokens) and `signingKey`.
 */
export async function startOidcProvider({ people = PEOPLE } = {}) {
  const { publicKey, privateKey } = await keys;
  const jwk = { ...(await exportJWK(publicKey)), kid: "key-1", use: "sig" };
  const redirectUris = new Set();
  const [requests, grants] = [new Map(), new Map()];

  const discovery = () =>
    json(200, {
      issuer,
      authorization_endpoint: `${base}/oauth2/v2.0/authorize`,
      token_endpoint: `${base}/oauth2/v2.0/token`,
      jwks_uri: `${base}/discovery/v2.0/keys`,
      token_endpoint_auth_methods_supported: ["client_secret_post"],
      response_types_supported: ["code"],
      subject_types_supported: ["pairwise"],
      id_token_signing_alg_values_supported: ["RS256"],
      scopes_supported: ["openid", "profile", "email", "offline_access"],
    });

  function authorize(query) {
    if (query.client_id !== CLIENT_ID) return page(400, "AADSTS700016: No such application.");
    if (!redirectUris.has(query.redirect_uri)) return page(400, "AADSTS50011: The redirect URI is not registered.");
    if (query.response_type !== "code") return page(400, "Only the code flow is enabled.");
    if (!query.scope?.split(" ").includes("openid")) return page(400, "The scope lacks openid.");
    if (!query.state || !query.nonce) return page(400, "The state or the nonce is missing.");
    if (query.code_challenge_method !== "S256" || !query.code_challenge)
      return page(400, "PKCE with S256 is required.");
    const id = randomUUID();
    requests.set(id, query);
    const buttons = people.map(({ name }, at) => `<p><button name="person" value="${at}">${asHtml(name)}</button></p>`);
    return page(
      200,
      `<h1>Pick an account</h1><form method="post" action="/${TENANT}/login">
        <input type="hidden" name="request" value="${id}">${buttons.join("")}<p><button>Cancel</button></p></form>`,
    );
  }

  function logIn(form) {
    const request = take(requests, form.request);
    if (!request) return page(400, "This sign-in is over.");
    const [person, code] = [people[form.person], randomUUID()];
    if (person) grants.set(code, { request, person });
    const cancelled = { error: "access_denied", error_description: "AADSTS65004: The user declined." };
    const query = new URLSearchParams({ ...(person ? { code } : cancelled), state: request.state });
    return { status: 302, headers: { location: `${request.redirect_uri}?${query}` } };
  }

  async function redeem(form) {
    if (form.client_id !== CLIENT_ID) return refusal(400, "unauthorized_client", "AADSTS700016: No such application.");
    if (form.client_secret !== CLIENT_SECRET) return refusal(401, "invalid_client", "AADSTS7000215: Wrong secret.");
    if (form.grant_type !== "authorization_code") return refusal(400, "unsupported_grant_type", "AADSTS70003");
    const { request, person } = take(grants, form.code) ?? {};
    if (!request) return refusal(400, "invalid_grant", "AADSTS54005: The code is unknown or used.");
    if (form.redirect_uri !== request.redirect_uri) return refusal(400, "invalid_grant", "Another redirect URI.");
    if (digest(form.code_verifier ?? "") !== request.code_challenge) {
      return refusal(400, "invalid_grant", "AADSTS501481: The verifier does not match the challenge.");
    }
    const tokens = { access_token: randomUUID(), id_token: await idToken(request, person) };
    return json(200, { token_type: "Bearer", scope: request.scope, expires_in: 3_600, ...tokens });
  }

  function idToken({ scope, nonce }, { name, preferred_username, ...rest }) {
    const iat = Math.floor(Date.now() / 1_000);
    const oid = oidOf({ preferred_username });
    const profile = scope.split(" ").includes("profile") && { name, preferred_username, oid };
    const claims = { ver: "2.0", iss: issuer, aud: CLIENT_ID, tid: TENANT, sub: digest(CLIENT_ID + oid), nonce };
    return new SignJWT({ ...claims, iat, nbf: iat, exp: iat + 3_600, ...profile, ...rest, ...provider.claims })
      .setProtectedHeader({ typ: "JWT", alg: "RS256", kid: jwk.kid })
      .sign(provider.signingKey);
  }

  const routes = {
    [`GET /${TENANT}/v2.0/.well-known/openid-configuration`]: discovery,
    [`GET /${TENANT}/discovery/v2.0/keys`]: () => json(200, { keys: [jwk] }),
    [`GET /${TENANT}/oauth2/v2.0/authorize`]: authorize,
    [`POST /${TENANT}/login`]: logIn,
    [`POST /${TENANT}/oauth2/v2.0/token`]: redeem,
  };
  const server = createServer(async (request, response) => {
    if (provider.isDown) return void request.socket.destroy();
    const { pathname, search } = new URL(request.url, base);
    const values = Object.fromEntries(new URLSearchParams(request.method === "POST" ? await text(request) : search));
    const route = routes[`${request.method} ${pathname}`];
    const { status, headers, body } = (await route?.(values)) ?? refusal(400, "invalid_tenant", "AADSTS90002");
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const base = `http://127.0.0.1:${server.address().port}/${TENANT}`;
  const issuer = `${base}/v2.0`;
  const provider = {
    settings: { issuer, clientId: CLIENT_ID, secret: CLIENT_SECRET, roles: ROLES },
    /** Registers the redirect URI of the console at this address. */
    register: (consoleUrl) => void redirectUris.add(consoleUrl + CALLBACK_PATH),
    isDown: false,
    claims: {},
    signingKey: privateKey,
  };
  return provider;
}

function take(map, key) {
  const value = map.get(key);
  map.delete(key);
  return value;
}
