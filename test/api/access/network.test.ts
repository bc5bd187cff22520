import { expect, test } from "vitest";
import { ADMIN_TOKEN, clientOf } from "../../support/client.ts";
import { browserAt, queue, runWith } from "./browser.ts";

const behind = (trustedProxies) => runWith({ ...queue({ allow: "192.0.2.1" }), server: { trustedProxies } });

test("a trusted proxy says who the client is, and whether it spoke HTTPS", async () => {
  const service = await behind(["127.0.0.1", "10.0.0.0/8", "2001:db8:1::/48"]);
  const answers = {
    "192.0.2.1": 202,
    "192.0.2.1:50123, 10.1.2.3, [2001:db8:1::7]:443": 202,
    "192.0.2.1, 192.0.2.9": 403,
    "192.0.2.1, unknown": 403,
    "": 403,
  };
  for (const [chain, status] of Object.entries(answers)) {
    expect((await service.send("in", {}, { "x-forwarded-for": chain })).status, chain).toBe(status);
  }

  const forwarded = { "x-forwarded-for": "192.0.2.7", "x-forwarded-proto": "https" };
  const { headers } = await browserAt(service).signInWith(ADMIN_TOKEN, forwarded);
  expect(headers["set-cookie"]).toMatch(/^__Host-.*; Secure/);
  expect(headers["strict-transport-security"]).toBe("max-age=31536000");
  expect(await service.list("/audit")).toMatchObject([{ selection: { address: "192.0.2.7" } }]);
});

test.each([undefined, "10.0.0.0/8"])("nobody else is believed (trustedProxies: %s)", async (trusted) => {
  const service = await behind(trusted);
  const forwarded = { "x-forwarded-for": "192.0.2.1", "x-forwarded-proto": "https" };
  expect((await service.send("in", {}, forwarded)).body.detail).toContain("no requests from 127.0.0.1");
  expect((await browserAt(service).signInWith(ADMIN_TOKEN, forwarded)).headers["set-cookie"]).not.toContain("Secure");
});

test("the hooks port serves senders and flows, and nothing else, even to an admin", async () => {
  const service = await runWith({ server: { hooks: { port: 0 } } });
  const outside = clientOf(service.hooksUrl);
  const claim = { scope: "s", key: "k", owner: "o" };
  expect((await service.send("in", {})).body).toMatchObject({ status: 404, code: "wrong-port" });
  expect((await outside.send("in", {})).status).toBe(202);
  expect(await service.jobs()).toHaveLength(1);
  expect((await outside.api("/ledger/claim", claim)).body.status).toBe("claimed");

  const admin = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const isServed = async (method, path) =>
    !(await outside.call(method, path, undefined, admin)).text.includes("this port");
  const served = [];
  for (const [path, operations] of Object.entries((await service.api("/openapi.json")).body.paths)) {
    for (const method of Object.keys(operations)) {
      if (await isServed(method.toUpperCase(), path.replace(/{\w+}/, "1"))) served.push(path.replace("/api/v1", ""));
    }
  }
  expect(served.filter((path) => !/^\/(pull|send)\b/.test(path)).sort()).toEqual([
    ...["/callbacks/{token}", "/downloads/{token}", "/healthz"],
    ...["/ledger/claim", "/ledger/complete", "/ledger/extend", "/ledger/fail"],
    ...["/readyz", "/replies/{token}", "/subscriptions", "/subscriptions/routes", "/subscriptions/{id}"],
  ]);
  for (const path of ["/", "/api/v1/openapi.json", "/%61pi/v1/jobs/", "/nothing"]) {
    expect(await isServed("GET", path), path).toBe(false);
  }

  const browser = browserAt(service);
  await browser.signInWith(ADMIN_TOKEN);
  expect((await browser.api("/ledger/claim", claim)).status).toBe(200);
  expect((await browserAt(outside, browser.cookies).api("/ledger/claim", claim)).status).toBe(401);

  await service.stop();
  await expect(outside.call("GET", "/healthz")).rejects.toThrow();
});

test("a hooks port that is taken stops the start, and is named", async () => {
  const port = Number(new URL((await runWith()).url).port);
  await expect(runWith({ server: { hooks: { port } } })).rejects.toThrow(/is in use.*server\.hooks/s);
});
