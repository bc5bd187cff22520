import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { databases } from "../../support/stores.ts";
import { browserAt, FROM_CONSOLE, runWith, runWithProvider } from "./browser.ts";

const tokenFor = async (service, name, scope) => (await service.api("/tokens", { name, scopes: [scope] })).body.token;
const statusOf = async (browser) => (await browser.api("/jobs")).status;

async function signedIn(service, token = ADMIN_TOKEN) {
  const browser = browserAt(service);
  expect((await browser.signInWith(token)).status).toBe(200);
  return browser;
}

describe.each(databases)("sessions on $name", ({ place }) => {
  test("a token's session has its scopes and its name, and ends with a sign-out or a revocation", async () => {
    const service = await runWith({}, place());
    const token = await tokenFor(service, "ann", "operate");
    const [desk, phone] = [await signedIn(service, token), await signedIn(service, ` ${token}\r\n`)];
    expect((await desk.session()).user).toMatchObject({ name: "ann", via: "token", scopes: ["read", "operate"] });
    expect((await desk.api("/tokens")).status).toBe(403);
    await desk.api("/routes/out/pause", { reason: "Upgrade" });
    const signIn = { actor: "ann", action: "sign-in", selection: { via: "token", address: "127.0.0.1" } };
    expect((await service.list("/audit")).slice(1)).toMatchObject([signIn, signIn, { actor: "ann", action: "pause" }]);

    const copy = browserAt(service, new Map(desk.cookies));
    await desk.signOut();
    expect(desk.cookies.size).toBe(0);
    expect([await statusOf(copy), await statusOf(phone)]).toEqual([401, 200]);
    await service.api("/tokens/ann/revoke", {});
    expect(await statusOf(phone)).toBe(401);
  });

  test("a session ends with its lifetime, and with the next sign-in in its browser", async () => {
    const clock = new VirtualClock();
    const service = await runWith({ signIn: { lifetime: "1h" } }, { ...place(), clock });
    const browser = await signedIn(service);
    const former = browserAt(service, new Map(browser.cookies));
    expect((await browser.signInWith(ADMIN_TOKEN)).body.user.expiresAt).toBe("2026-01-01T01:00:00.000Z");
    clock.jump(3_599_999);
    expect([await statusOf(former), await statusOf(browser)]).toEqual([401, 200]);
    clock.jump(1);
    expect((await browser.api("/jobs")).body).toMatchObject({
      status: 401,
      detail: expect.stringContaining("Sign in again"),
    });
  });

  test("a session outlives a restart, but not a new admin token, even if the old one comes back", async () => {
    const data = place();
    const first = await runWith({}, data);
    const { cookies } = await signedIn(first);
    await first.stop();
    const statuses = [];
    for (const adminToken of [ADMIN_TOKEN, "another", ADMIN_TOKEN]) {
      const service = await runWith({}, { ...data, adminToken });
      statuses.push(await statusOf(browserAt(service, cookies)));
      await service.stop();
    }
    expect(statuses).toEqual([200, 401, 401]);
  });
});

test("the cookie is hidden from scripts and other sites, and is Secure at the console's HTTPS address", async () => {
  const service = await runWith({ consoleUrl: "https://onceflow.test" });
  const cookieAt = async (headers) => (await browserAt(service).signInWith(ADMIN_TOKEN, headers)).headers["set-cookie"];
  expect(await cookieAt()).toMatch(/^onceflow-session=[\w-]{43}; Max-Age=28800; Path=\/; HttpOnly; SameSite=Strict$/);
  expect(await cookieAt({ host: "onceflow.test" })).toMatch(/^__Host-onceflow-session=.*; HttpOnly; Secure; /);
});

test("the cookie counts only in a request that the console made", async () => {
  const service = await runWith();
  const browser = await signedIn(service);
  const requests = [
    ["POST", "/api/v1/routes/out/pause", { reason: "Forged" }],
    ["GET", "/api/v1/backup"],
    ["POST", "/api/v1/session", { token: ADMIN_TOKEN }],
    ["DELETE", "/api/v1/session"],
  ];
  const foreign = ["cross-site", "same-site"].map((site) => ({ ...FROM_CONSOLE, "sec-fetch-site": site }));
  for (const headers of [{}, { "sec-fetch-site": "same-origin" }, ...foreign]) {
    for (const [method, path, content] of requests) {
      expect((await browser.call(method, path, content, headers)).body.code).toBe("not-from-console");
    }
  }
  expect(await service.list("/audit")).toMatchObject([{ action: "sign-in" }]);
  expect((await browser.api("/jobs", undefined, { "sec-fetch-site": "same-origin" })).status).toBe(200);

  const asking = { origin: "https://other.test", "access-control-request-headers": "x-onceflow-console" };
  const preflight = await browser.call("OPTIONS", "/api/v1/routes/out/pause", undefined, asking);
  expect(Object.keys(preflight.headers).join()).not.toContain("access-control");
});

test("pages, answers and refusals all carry the content security policy", async () => {
  const service = await runWith();
  for (const path of ["/", "/api/v1/session", "/api/v1/jobs", "/nothing"]) {
    const { headers } = await service.call("GET", path);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'self';.* frame-ancestors 'none';/);
    expect(headers["content-security-policy"]).not.toContain("unsafe");
    expect(headers["x-content-type-options"]).toBe("nosniff");
    expect(headers["strict-transport-security"]).toBeUndefined();
  }
  expect((await service.api("/jobs")).headers["cache-control"]).toBe("no-store");
});

test("a sign-in that is refused says why, sets no cookie and repeats no token", async () => {
  const service = await runWith();
  const browser = browserAt(service);
  const refusals = [
    [{ token: "MARKED" }, 401, "not valid"],
    [{ token: await tokenFor(service, "mailer", "ledger") }, 403, "scope read"],
    [{ token: " " }, 400, "token"],
    [{ password: "MARKED" }, 400, "lacks token"],
    ['{"token": "MARKED', 400, "JSON"],
    [{ token: "MARKED".repeat(1_000) }, 413, "4KB"],
  ];
  for (const [content, status, cause] of refusals) {
    const { body } = await browser.api("/session", content);
    expect(body).toMatchObject({ status, detail: expect.stringContaining(cause) });
    expect(JSON.stringify([body, service.logs])).not.toContain("MARKED");
  }
  expect(browser.cookies.size).toBe(0);
  expect(await browser.session()).toEqual({ user: null, ways: { token: true, oidc: null }, failure: null });
});

test("with token sign-in switched off, its sessions end, and the API still takes tokens", async () => {
  const before = await runWith();
  const { cookies } = await signedIn(before);
  await before.stop();
  const { service, browser } = await runWithProvider({ token: false }, { folder: before.folder });
  expect(await statusOf(browserAt(service, cookies))).toBe(401);
  expect((await browser.signInWith(ADMIN_TOKEN)).body.code).toBe("token-sign-in-off");
  expect((await browser.session()).ways).toEqual({ token: false, oidc: { name: "Microsoft Entra ID" } });
  expect((await service.api("/jobs")).status).toBe(200);
});
