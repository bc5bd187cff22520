import { expect, test } from "vitest";
import { z } from "zod";
import { targetTypes } from "../../../src/integrations/index.ts";
import { flattenIssues } from "../../../src/runtime/yaml/settings.ts";
import { aTarget } from "./http.ts";

const { settings } = targetTypes.http;
const url = "https://flow.test/run";
const chosenUrl = "@triggerBody()?['url']";
const twoOrigins = ["https://a.test", "https://b.test"];
const auth = { type: "entra", tenant: "contoso.test", clientId: "app", secret: "hunter2" };
const sign = { secrets: [`whsec_${"A".repeat(32)}`] };

function errorsOf(written) {
  const issues = flattenIssues(settings.safeParse({ type: "http", url, ...written }).error?.issues ?? [], []);
  return issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
}

test.each([
  [{ url: "flow.test/hunter2" }, /^url: .*http:\/\/ or https:\/\//],
  [{ url: "ftp://flow.test/hunter2" }, /^url: .*http:\/\/ or https:\/\//],
  [{ url: "https://flow.test:99999/hunter2" }, /^url: .*valid host/],
  [{ url: `${url}?sig=hunter2\n&sv=1` }, /^url: .*line break/],
  [{ url: `${url}/café/@{triggerBody()}` }, /^url: .*outside ASCII/],
  [{ url: `${url}#hunter2` }, /^url: .*fragment/],
  [{ url: "https://me:hunter2@flow.test/" }, /^url: .*Authorization header/],
  [{ url: `${url}?sv=1&sig=hunter2`, headers: { Authorization: "Bearer hunter2" } }, /^headers: .*sig=/],
  [{ url: chosenUrl }, /^url: .*allowOrigins/],
  [{ url: "https://flow.test@{triggerBody()}" }, /^url: .*allowOrigins/],
  [{ url: "https://@{triggerBody()}.flow.test/" }, /^url: .*allowOrigins/],
  [{ url: chosenUrl, allowOrigins: twoOrigins, headers: { "X-Api-Key": "hunter2" } }, /^allowOrigins: .*credential/],
  [{ url: "https://@{triggerBody()}/?sig=hunter2", allowOrigins: twoOrigins }, /^allowOrigins: .*credential/],
  [{ url: chosenUrl, allowOrigins: ["https://a.test/hunter2"] }, /^allowOrigins.0: .*not one origin/],
  [{ url: chosenUrl, allowOrigins: ["https://*.a.test"] }, /^allowOrigins.0: .*not one origin/],
  [{ url: chosenUrl, allowOrigins: ["a.test"] }, /^allowOrigins.0: .*https:\/\//],
  [{ url: "@nothing()" }, /^url: .*nothing/],
  [{ headers: { "x-id": "@nothing()" } }, /^headers.x-id: .*nothing/],
  [{ method: "CONNECT" }, /^method: .*GET, HEAD, POST/],
  [{ method: "get", body: "hunter2" }, /^body: .*no body/],
  [{ headers: { "Content-Length": "5" } }, /^headers.Content-Length: .*frames/],
  [{ headers: { Host: "hunter2" } }, /^headers.Host: .*frames/],
  [{ headers: { "Idempotency-Key": "hunter2" } }, /^headers.Idempotency-Key: .*every call/],
  [{ headers: { "x y": "hunter2" } }, /^headers.x y: .*not a header's name/],
  [{ headers: { accept: "a", Accept: "b" } }, /^headers.Accept: .*twice/],
  [{ headers: { "x-token": "hunter2\nx-more: 1" } }, /^headers.x-token: .*line break/],
  [{ statuses: { "4xx": "done" } }, /^statuses.4xx: .*200 to 599/],
  [{ statuses: { 409: "fine" } }, /^statuses.409: .*done, transient/],
  [{ url: `${url}?sv=1&sig=hunter2`, auth }, /^auth: .*sig=/],
  [{ headers: { Authorization: "Bearer hunter2" }, auth }, /^auth: .*Authorization header/],
  [{ url: chosenUrl, allowOrigins: twoOrigins, auth }, /^allowOrigins: .*credential/],
  [{ auth: { ...auth, secret: undefined } }, /^auth: .*either secret or certificate/],
  [{ auth: { ...auth, managedIdentity: true } }, /^auth: .*one credential/],
  [{ auth: { ...auth, clientId: undefined } }, /^auth.clientId: .*missing/],
  [{ auth: { ...auth, secret: undefined, certificate: "hunter2" } }, /^auth.certificate: .*PEM/],
  [{ auth: { ...auth, tenant: "../hunter2" } }, /^auth.tenant: .*not a tenant/],
  [{ auth: { ...auth, authority: "http://login.test" } }, /^auth.authority: .*https/],
  [{ auth: { ...auth, authority: "https://login.test/hunter2" } }, /^auth.authority: .*origin/],
  [{ sign: { secrets: [] } }, /^sign.secrets: .*empty/],
  [{ sign: { secrets: ["hunter2"] } }, /^sign.secrets.0: .*24 or more/],
  [{ sign: { secrets: ["hunter2!"] } }, /^sign.secrets.0: .*base64/],
  [{ sign, headers: { "Webhook-Id": "hunter2" } }, /^headers: .*With sign/],
  [{ headers: { "x-onceflow-callback-url": "hunter2" } }, /^headers.x-onceflow-callback-url: .*callback: true/],
])("%j is refused with the fix and without the value", (written, error) => {
  expect(errorsOf(written)).toEqual([expect.stringMatching(error)]);
  expect(errorsOf(written)[0]).not.toContain("hunter2");
});

test.each([
  { url: `${url}?design=1`, headers: { authorization: "Bearer t" } },
  { url: "https://flow.test?id=@{triggerBody()}" },
  { url: "https://flow.test:@{triggerBody()}/", allowOrigins: ["https://flow.test:8443"] },
  { url: chosenUrl, allowOrigins: ["https://a.test"], headers: { authorization: "Bearer t" } },
  { url: chosenUrl, allowOrigins: twoOrigins, headers: { accept: "text/csv" } },
  { allowOrigins: twoOrigins, auth, sign, callback: true },
])("%j is accepted", (written) => {
  expect(errorsOf(written)).toEqual([]);
});

test("a mistake in one key hides none in another", () => {
  expect(errorsOf({ url: "nowhere", method: "SEND", headers: { host: "a" }, statuses: { 1: "done" } })).toHaveLength(4);
});

test.each([
  [{}, false],
  [{ method: "PATCH" }, false],
  [{ method: "get" }, false],
  [{ method: "Put" }, false],
  [{ method: "DELETE" }, false],
  [{ method: "PUT", idempotent: true }, true],
  [{ idempotent: true }, true],
])("with %j, idempotent is %s", (written, idempotent) => {
  expect(aTarget({ url, ...written }).idempotent).toBe(idempotent);
});

test("an editor is told what every key is for", () => {
  const { properties, required } = z.toJSONSchema(settings, { io: "input" });
  expect(required).toEqual(["type", "url"]);
  expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual([]);
});
