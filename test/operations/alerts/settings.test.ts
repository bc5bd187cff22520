import { expect, test } from "vitest";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute, writeConfiguration } from "../../support/service.ts";

const MAIL = { type: "email", host: "mail.example.com", from: "a@example.com", to: "b@example.com" };
const rule = (settings) => ({ rules: { r: { type: "silence", after: "1m", ...settings } } });
const channel = (settings) => ({ channels: { c: settings } });

test.each([
  ['No source is named "crm". Use one of these: in.', rule({ source: "crm" })],
  ['No route is named "erp".', rule({ route: "erp" })],
  ['No channel is named "ops".', rule({ notify: "ops" })],
  ["Make a rule for each.", rule({ source: "in", route: "out" })],
  ['Did you mean "silence"?', rule({ type: "silense" })],
  ['Did you mean "notify"?', rule({ notfy: [] })],
  ["with a unit", rule({ after: 30 })],
  ["between 1m and 12h", { rules: { r: { type: "failure-share", window: "2d" } } }],
  ["alerts.channels.c.url", channel({ type: "webhook", url: "ftp://example.com/?sig=a-secret" })],
  ["line break", channel({ type: "webhook", url: "https://example.com", headers: { "x-key": "a-secret\nb" } })],
  ["sent unencrypted", channel({ ...MAIL, tls: "none", username: "ann", password: "a-secret" })],
  ["not one address", channel({ ...MAIL, to: "b@example.com, c@example.com" })],
  ["too often", { heartbeat: { url: "https://example.com", every: "10ms" } }],
])("a mistake is explained, with no secret: %s", async (explanation, alerts) => {
  const file = writeConfiguration(temporaryFolder(), { ...oneRoute({ url: "http://127.0.0.1/flow" }), alerts });
  const { message } = await loadConfiguration(file, {}).catch((error) => error);
  expect(message.replace(/\s+/g, " ")).toContain(explanation);
  expect(message).not.toContain("a-secret");
});
