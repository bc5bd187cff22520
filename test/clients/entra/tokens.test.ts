import { describe, expect, inject, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { aDelivery, aTarget } from "../../integrations/http/http.ts";
import { aCertificate } from "../../stand-ins/certificate.ts";
import { startFlow } from "../../stand-ins/cloud-flow.ts";
import { startEntra } from "../../stand-ins/entra.ts";
import { startSink } from "../../stand-ins/sink.ts";

const MINUTE = 60_000;

async function setUp(auth = {}, app = {}) {
  const clock = new VirtualClock();
  const entra = await startEntra(clock, app);
  const flow = await startFlow({ entra });
  const target = aTarget({ url: flow.url, auth: { ...entra.auth, ...auth } }, clock);
  return { clock, entra, flow, deliver: (delivery) => target.deliver(aDelivery(delivery)) };
}

test("calls that start together share one token, asked for with the exact audience", async () => {
  const { entra, deliver } = await setUp();
  expect(await Promise.all([deliver(), deliver(), deliver()])).toMatchObject(Array(3).fill({ kind: "accepted" }));
  const scopes = entra.server.calls.map(({ text }) => new URLSearchParams(text).get("scope"));
  expect(scopes).toEqual(["https://service.flow.microsoft.com//.default"]);
});

test("a token is renewed before it expires", async () => {
  const { clock, entra, flow, deliver } = await setUp();
  await deliver();
  clock.advance(56 * MINUTE);
  const tokenOfNextCall = () => deliver().then(() => flow.calls.at(-1).headers.authorization);
  await expect.poll(tokenOfNextCall).not.toBe(flow.calls[0].headers.authorization);
  expect(entra.server.calls).toHaveLength(2);
});

test("while renewal fails, the old token is used for as long as it is good", async () => {
  const { clock, entra, deliver } = await setUp();
  await deliver();
  entra.server.answer = () => 503;
  clock.advance(56 * MINUTE);
  for (let n = 0; n < 5; n++) expect(await deliver()).toMatchObject({ kind: "accepted" });
  await expect.poll(() => entra.server.calls).toHaveLength(2);

  clock.advance(4 * MINUTE);
  expect(await deliver()).toMatchObject({ kind: "transient", trouble: "unauthorized" });
});

test("a token that is refused is not used again", async () => {
  const { entra, deliver } = await setUp();
  await deliver();
  entra.issued.clear();
  expect([await deliver(), await deliver()]).toMatchObject([{ trouble: "unauthorized" }, { kind: "accepted" }]);
});

test.each([
  [{ secret: "wr0ng" }, "401 with AADSTS7000215 (the secret is wrong)"],
  [{ tenant: "other.test" }, "400 with AADSTS90002 (the tenant was not found)"],
])("with %j nothing is sent, and only the code of the refusal is told", async (auth, cause) => {
  const { flow, deliver } = await setUp(auth);
  const detail = `The call was not sent, because Entra ID gave no token: it answered ${cause}.`;
  expect(await deliver()).toEqual({ kind: "transient", trouble: "unauthorized", detail });
  expect(flow.calls).toEqual([]);
});

test("a tenant that stands for any directory gets no request", async () => {
  const { entra, deliver } = await setUp({ tenant: "common" });
  expect(await deliver()).toMatchObject({ trouble: "unauthorized", detail: expect.stringContaining("the tenant") });
  expect(entra.server.calls).toEqual([]);
});

test("once Entra ID has recovered from an outage, the next call gets a token", async () => {
  const { entra, deliver } = await setUp();
  const { answer } = entra.server;
  entra.server.answer = () => ({ status: 503, body: "{}" });
  expect(await deliver()).toMatchObject({ detail: expect.stringContaining("503 with no token") });
  entra.server.answer = answer;
  expect(await deliver()).toMatchObject({ kind: "accepted" });
});

test.each(["<p>Sign in</p>", '{"access_token": "a\\nb", "expires_in": 60}', '{"access_token": "a"}'])(
  "the reply %s is no token",
  async (body) => {
    const { entra, deliver } = await setUp();
    entra.server.answer = () => ({ status: 200, body });
    expect(await deliver()).toMatchObject({ kind: "transient", detail: expect.stringContaining("200 with no token") });
  },
);

test("each call waits for a token no longer than its own timeout", async () => {
  const { clock, entra, deliver } = await setUp();
  entra.server.answer = () => undefined;
  const [patient, hurried] = [deliver({ timeoutMs: 30_000 }), deliver({ timeoutMs: 1_000 })];
  await expect.poll(() => entra.server.calls).toHaveLength(1);

  clock.advance(1_000);
  expect(await hurried).toMatchObject({ kind: "transient", detail: expect.stringContaining("timeout of 1s") });
  clock.advance(29_000);
  expect(await patient).toMatchObject({ kind: "transient", detail: expect.stringContaining("timeout of 30s") });
});

test("a token goes to no other origin and to no signed URL, and its echo is hidden", async () => {
  const clock = new VirtualClock();
  const entra = await startEntra(clock);
  const echo = ({ headers }) => ({ status: 200, body: headers.authorization ?? "none" });
  const [own, other] = [await startSink(echo), await startSink(echo)];
  const target = aTarget({ url: own.url, auth: entra.auth, allowOrigins: [other.url] }, clock);

  const polls = [own.url, `${own.url}/?sig=s1g`, other.url].map((url) => target.poll(url, aDelivery()));
  expect((await Promise.all(polls)).map(({ excerpt }) => excerpt)).toEqual(["Bearer ***", "none", "none"]);
});

describe.skipIf(!inject("programs").openssl)("a certificate", () => {
  test("gets a token if it is the app's", async () => {
    const [own, other] = [aCertificate(), aCertificate()];
    const deliverWith = async ({ certificate, key }) =>
      (await setUp({ secret: undefined, certificate: certificate + key }, own)).deliver();
    expect(await deliverWith(own)).toMatchObject({ kind: "accepted" });
    expect(await deliverWith(other)).toMatchObject({ detail: expect.stringContaining("AADSTS700027") });
  });

  test("is refused with another's key, or beside a secret", async () => {
    const [{ certificate, key }, other] = [aCertificate(), aCertificate()];
    await expect(setUp({ secret: undefined, certificate: certificate + other.key })).rejects.toThrow("with its key");
    await expect(setUp({ certificate: certificate + key })).rejects.toThrow("either secret or certificate");
  });
});
