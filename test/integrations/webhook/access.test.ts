import { describe, expect, test } from "vitest";
import { aHook } from "./hook.ts";

describe("a shared token", () => {
  const withToken = (where) => aHook({ auth: { type: "token", secrets: ["new-one", "old-one"], ...where } });

  test.each([
    [{}, { headers: { authorization: "Bearer old-one" } }],
    [{}, { queries: { access_token: "old-one" } }],
    [{ header: "Authorization" }, { headers: { authorization: "old-one" } }],
    [{ header: "X-Pass" }, { headers: { "x-pass": "old-one" } }],
    [{ query: "Pass" }, { queries: { Pass: "old-one" } }],
  ])("set as %o is read from %o and not handed on", async (where, request) => {
    const { send, signed, events } = withToken(where);

    expect(await send(request)).toMatchObject({ status: 202 });
    expect(await send(signed())).toMatchObject({ status: 202 });
    expect(JSON.stringify(events)).not.toMatch(/old-one|new-one/);
  });

  test.each([
    [{ headers: { "x-pass": "old-on" } }, "token-invalid"],
    [{ headers: { "x-pass": "" } }, "credential-missing"],
    [{ headers: { authorization: "Bearer old-one" } }, "credential-missing"],
  ])("is refused as %o", async (request, code) => {
    const { send, events } = withToken({ header: "X-Pass" });

    expect(await send(request)).toMatchObject({ status: 401, code });
    expect(events).toEqual([]);
  });
});

describe("Basic authentication", () => {
  const { send, signed } = aHook({ auth: { type: "basic", username: "erp", secrets: ["new", "pä:ss"] } });

  test.each([
    ["erp:pä:ss", 202],
    ["erp:other", 401],
    ["crm:new", 401],
    ["", 401],
  ])("answers %j with %i", async (pair, status) => {
    const authorization = `Basic ${Buffer.from(pair).toString("base64")}`;

    expect(await send({ headers: { authorization } })).toMatchObject({ status });
  });

  test("accepts a sample that it signed", async () => {
    expect(await send(signed())).toMatchObject({ status: 202 });
  });
});

test.each([
  ["203.0.113.7", 202],
  ["10.200.0.1", 202],
  ["::ffff:10.200.0.1", 202],
  ["2001:db8::5", 202],
  ["203.0.113.8", 403],
  ["::ffff:11.0.0.1", 403],
  ["::1", 403],
  ["", 403],
])("the allow list answers %j with %i", async (address, status) => {
  const { send } = aHook({ allow: ["203.0.113.7", "10.0.0.0/8", "2001:db8::/32"] });

  expect(await send({ address })).toMatchObject({ status });
});

test("credentials and hop-by-hop headers are dropped, whatever the kind of authentication", async () => {
  const { send, events } = aHook();
  const dropped = ["authorization", "proxy-authorization", "cookie", "x-hub-signature", "x-api-key", "x-gitlab-token"];
  const noise = ["connection", "content-length", "transfer-encoding", "x-original-url"];
  await send({
    headers: { ...Object.fromEntries([...dropped, ...noise].map((name) => [name, "x"])), "idempotency-key": "k" },
    queries: { token: "x", SIG: "x", code: "x", access_token: "x", tenant: "contoso" },
  });

  expect(events[0].headers).toEqual({ "content-type": "application/json", "idempotency-key": "k" });
  expect(events[0].queries).toEqual({ tenant: "contoso" });
});
