import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { aHook } from "./hook.ts";

const issuerKeys = await generateKeyPair("RS256");
const strangerKeys = await generateKeyPair("RS256");
const KEY_SET = JSON.stringify({ keys: [{ ...(await exportJWK(issuerKeys.publicKey)), kid: "k1" }] });

const NOW_SECONDS = new VirtualClock().now() / 1000;
const CLAIMS = { iss: "https://issuer.test/", aud: "api://onceflow", exp: NOW_SECONDS + 3600, appid: "a" };

function aToken(claims = {}, { key = issuerKeys.privateKey, ...header } = {}) {
  return new SignJWT({ ...CLAIMS, ...claims }).setProtectedHeader({ alg: "RS256", kid: "k1", ...header }).sign(key);
}

async function aJwtHook(settings = {}) {
  const keyServer = { fetches: 0, answer: (response) => response.end(KEY_SET) };
  const server = createServer((_request, response) => {
    keyServer.fetches++;
    keyServer.answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const keySet = `http://127.0.0.1:${server.address().port}/keys`;
  const hook = aHook({
    auth: { type: "jwt", keySet, issuer: CLAIMS.iss, audience: CLAIMS.aud, claims: { appid: "a" }, ...settings },
  });
  const present = async (token) => hook.send({ headers: { authorization: `Bearer ${await token}` } });
  return { ...hook, keyServer, present };
}

test("the issuer's tokens are accepted, on one fetch of its keys, and are not handed on", async () => {
  const { present, send, keyServer, events } = await aJwtHook();
  const token = await aToken();

  expect(await present(token)).toMatchObject({ status: 202 });
  expect(await send({ queries: { access_token: token } })).toMatchObject({ status: 202 });
  expect(keyServer.fetches).toBe(1);
  expect(JSON.stringify(events)).not.toContain(token);
});

test.each([
  ["from another issuer", () => aToken({ iss: "https://other.test/" }), "iss claim"],
  ["for another audience", () => aToken({ aud: "api://other" }), "aud claim"],
  ["that never expires", () => aToken({ exp: undefined }), "exp claim"],
  ["that is not yet valid", () => aToken({ nbf: NOW_SECONDS + 600 }), "nbf claim"],
  ["signed by another key", () => aToken({}, { key: strangerKeys.privateKey }), "not a JWT signed by"],
  ["that names an unknown key", () => aToken({}, { kid: "k2" }), "not a JWT signed by"],
  ["signed with a shared secret", () => aToken({}, { alg: "HS256", key: Buffer.from(KEY_SET) }), "not a JWT signed by"],
  ["that is unsigned", () => new UnsecuredJWT(CLAIMS).encode(), "not a JWT signed by"],
  ["that is no JWT", () => "hello", "not a JWT signed by"],
])("a token %s is refused with the cause", async (_what, make, cause) => {
  const { present, events } = await aJwtHook();

  expect(await present(make())).toMatchObject({ status: 401, problem: expect.stringContaining(cause) });
  expect(events).toEqual([]);
});

test("a token expires by the service's clock", async () => {
  const { present, clock } = await aJwtHook();
  clock.advance(3_700_000);

  expect(await present(aToken())).toMatchObject({ status: 401, problem: "The token has expired." });
});

test.each([
  [{ appid: "b", roles: ["Read", "Send"] }, 202],
  [{ appid: "c", roles: ["Send"] }, 403],
  [{ appid: "a", roles: ["Read"] }, 403],
  [{ appid: "a" }, 403],
])("required claims answer %j with %i", async (claims, status) => {
  const { present } = await aJwtHook({ claims: { appid: ["a", "b"], roles: "Send" } });

  expect(await present(aToken(claims))).toMatchObject({ status });
});

test.each([
  ["fails", (response) => response.writeHead(500).end()],
  ["hangs up", (response) => response.destroy()],
  ["answers with a page", (response) => response.end("<html>")],
  ["answers with other JSON", (response) => response.end("{}")],
])("while the key server %s the answer is 503, and a retry gets through afterwards", async (_how, fail) => {
  const { present, keyServer } = await aJwtHook();
  const { answer } = keyServer;

  keyServer.answer = fail;
  expect(await present(aToken())).toMatchObject({ status: 503, code: "key-set-unavailable" });
  keyServer.answer = answer;
  expect(await present(aToken())).toMatchObject({ status: 202 });
});

test("signing a sample says how to pass a token instead", async () => {
  const { signed } = await aJwtHook();

  expect(signed).toThrow("--header");
});
