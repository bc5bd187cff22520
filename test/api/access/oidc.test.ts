import { generateKeyPair } from "jose";
import { describe, expect, test } from "vitest";
import { startOidcProvider } from "../../stand-ins/oidc-provider.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { databases } from "../../support/stores.ts";
import { browserAt, runWith, runWithProvider } from "./browser.ts";

const OLGA = "Olga Operator <olga@contoso.example>";
const START = "/api/v1/session/oidc";
const failureOf = async (browser) => {
  const { user, failure } = await browser.session();
  expect(user).toBeNull();
  return failure?.code;
};
const lastCause = ({ logs }) => logs.findLast(({ msg }) => msg === "sign-in failed").cause;

describe.each(databases)("sign-in by OIDC on $name", ({ place }) => {
  test("roles give scopes, and the audit log names the person", async () => {
    const { service, browser: olga } = await runWithProvider({}, place());
    const rita = browserAt(service);
    expect((await olga.signInAs("Olga Operator", "/search?q=4711")).headers.location).toBe("/search?q=4711");
    await rita.signInAs("Rita Reader");

    const user = { name: "Olga Operator", actor: OLGA, via: "oidc", scopes: ["read", "operate"] };
    expect((await olga.session()).user).toMatchObject(user);
    expect([...olga.cookies.keys()]).toEqual(["onceflow-session"]);
    expect((await rita.api("/jobs")).status).toBe(200);
    expect((await rita.api("/routes/out/pause", { reason: "Upgrade" })).body).toMatchObject({
      status: 403,
      detail: expect.stringContaining("needs the scope operate, and Rita Reader has only read"),
    });
    await olga.api("/routes/out/pause", { reason: "Upgrade" });
    const selection = { via: "oidc", roles: "Onceflow.Operator", id: expect.stringMatching(/^[\da-f-]{36}$/) };
    expect(await service.list("/audit")).toMatchObject([
      { actor: OLGA, action: "sign-in", selection },
      { actor: "Rita Reader <rita@contoso.example>", action: "sign-in" },
      { actor: OLGA, action: "pause" },
    ]);
  });
});

test.skipIf(!hasPostgres)("a sign-in can begin on one node, finish on another and be ended on the first", async () => {
  const databaseUrl = newSchemaUrl();
  const { provider, service, browser } = await runWithProvider({}, { databaseUrl });
  const other = await runWith({ consoleUrl: service.url, signIn: { oidc: provider.settings } }, { databaseUrl });
  await browserAt(other, browser.cookies).call("GET", await browser.visitProvider("Olga Operator"));
  const there = browserAt(other, new Map(browser.cookies));
  expect([(await browser.session()).user.actor, (await there.session()).user.actor]).toEqual([OLGA, OLGA]);
  await browser.signOut();
  expect((await there.api("/jobs")).status).toBe(401);
});

test("a role that is taken out of the configuration gives nothing to those who are signed in", async () => {
  const { service, browser } = await runWithProvider();
  await browser.signInAs("Olga Operator");
  await service.stop();
  const after = await runWithProvider({ oidc: { roles: { "Onceflow.Admin": "admin" } } }, { folder: service.folder });
  expect((await browserAt(after.service, browser.cookies).api("/jobs")).status).toBe(401);
});

test("roles can come from another claim, and several add up", async () => {
  const people = [{ name: "Gina", groups: ["day", "flows", "constructor"], roles: ["owners"] }];
  const roles = { day: "read", flows: ["ledger", "send"], owners: "admin" };
  const { browser } = await runWithProvider({ people, oidc: { rolesClaim: "groups", roles } });
  await browser.signInAs("Gina");
  expect((await browser.session()).user.scopes).toEqual(["read", "ledger", "send"]);
});

test("a display name cannot pass for somebody else in the audit log", async () => {
  const { provider, browser } = await runWithProvider();
  provider.claims = { name: `${OLGA}\n\0\u202e` };
  await browser.signInAs("Rita Reader");
  expect((await browser.session()).user.actor).toBe("Olga Operator olga@contoso.example <rita@contoso.example>");
});

test("a failure leads back to the console, which can say why until a sign-in succeeds", async () => {
  const { provider, service, browser } = await runWithProvider();
  provider.isDown = true;
  expect((await browser.call("GET", `${START}?returnTo=/audit`)).headers.location).toBe("/audit");
  expect(await failureOf(browser)).toBe("provider-unreachable");
  provider.isDown = false;

  expect((await browser.signInAs("Nora Nobody", "/audit")).headers.location).toBe("/audit");
  expect(await failureOf(browser)).toBe("no-role");
  await browser.signInAs("Cancel");
  expect([await failureOf(browser), lastCause(service)]).toEqual(["sign-in-refused", "access_denied, AADSTS65004"]);
  const answer = await browser.visitProvider("Olga Operator");
  provider.isDown = true;
  await browser.call("GET", answer);
  expect(await failureOf(browser)).toBe("provider-unreachable");
  expect(await service.list("/audit")).toEqual([]);

  provider.isDown = false;
  await browser.signInAs("Olga Operator");
  expect((await browser.signOut()).body.user).toBeNull();
  expect(await failureOf(browser)).toBeUndefined();
});

test("an ID token that is not for this sign-in, or not from the provider, signs nobody in", async () => {
  const { provider, service, browser } = await runWithProvider();
  const wrong = { aud: "another-app", iss: `${provider.settings.issuer}/other`, nonce: "another", exp: 1 };
  for (const [claim, value] of Object.entries(wrong)) {
    provider.claims = { [claim]: value };
    await browser.signInAs("Adam Admin");
    expect([await failureOf(browser), lastCause(service)]).toEqual(["answer-invalid", expect.stringContaining(claim)]);
  }
  Object.assign(provider, { claims: {}, signingKey: (await generateKeyPair("RS256")).privateKey });
  await browser.signInAs("Adam Admin");
  expect([await failureOf(browser), lastCause(service)]).toEqual([
    "answer-invalid",
    expect.stringMatching(/signature/),
  ]);
});

test("the provider's answer works once, and only in the browser that asked for it", async () => {
  const { service, browser } = await runWithProvider();
  const answer = await browser.visitProvider("Olga Operator");
  const [fresh, busy, copy] = [browserAt(service), browserAt(service), browserAt(service, new Map(browser.cookies))];
  await busy.visitProvider("Rita Reader");
  for (const each of [fresh, busy, browser, copy]) await each.call("GET", answer);

  for (const each of [fresh, busy, copy]) expect(await failureOf(each)).toBe("sign-in-expired");
  expect((await browser.session()).user.actor).toBe(OLGA);
  expect(JSON.stringify(service.logs)).not.toContain(/code=([^&]+)/.exec(answer)[1]);
});

test("a wrong secret, a wrong issuer and a missing provider are each named", async () => {
  const { service, browser } = await runWithProvider({ oidc: { secret: "MARKED" } });
  await browser.signInAs("Olga Operator");
  expect([await failureOf(browser), lastCause(service)]).toEqual(["client-refused", "invalid_client, AADSTS7000215"]);
  expect(JSON.stringify(service.logs)).not.toContain("MARKED");

  const { settings } = await startOidcProvider();
  const cases = { "issuer-wrong": { oidc: { ...settings, issuer: `${settings.issuer}/other` } }, "oidc-off": {} };
  for (const [code, signIn] of Object.entries(cases)) {
    const visitor = browserAt(await runWith({ signIn }));
    await visitor.call("GET", START);
    expect(await failureOf(visitor)).toBe(code);
  }
});

test("a sign-in returns only to a page of the console", async () => {
  const { browser } = await runWithProvider();
  const hosts = ["https://other.test", "//other.test", "/\\other.test", "/.//other.test", "/\t/other.test"];
  for (const returnTo of [...hosts, "/api/v1/backup", "/%61pi/v1/backup", `/${"x".repeat(3_000)}`]) {
    expect((await browser.signInAs("Rita Reader", returnTo)).headers.location).toBe("/");
  }
  expect((await browser.signInAs("Rita Reader", "/search?q=å 1")).headers.location).toBe("/search?q=%C3%A5%201");
});

test("a browser that came by another name is sent to the console's own first, and only once", async () => {
  const { provider, service, browser } = await runWithProvider();
  const next = async (path) => (await browser.call("GET", path, undefined, { host: "alias.test" })).headers.location;
  const moved = `${START}?returnTo=%2Faudit&moved=1`;
  expect(await next(`${START}?returnTo=/audit`)).toBe(service.url + moved);
  const { origin, searchParams } = new URL(await next(moved));
  expect(origin).toBe(new URL(provider.settings.issuer).origin);
  expect(searchParams.get("redirect_uri")).toBe(`${service.url}${START}/callback`);
});
