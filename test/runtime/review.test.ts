import { expect, test } from "vitest";
import { stringify } from "yaml";
import { folderWith, runCheck } from "../flows/check/command.ts";

const FLOW = { type: "http", url: "${FLOW_URL}" };
const TABLE = { type: "dataverse", url: "https://contoso.example", table: "account" };
const channels = { ops: { type: "webhook", url: "${ALERT_URL}" } };
const rules = { silent: { type: "silence", source: "crm", after: "1h" } };

async function rulesTrippedBy({ source, route, alerts = { channels, rules } }) {
  const crm = { type: "webhook", auth: { type: "token", secrets: ["${CRM_SECRET}"] }, ...source };
  const erp = { source: "crm", key: "@triggerBody()?['id']", target: FLOW, ...route };
  const at = folderWith({ "onceflow.yaml": stringify({ sources: { crm }, routes: { erp }, alerts }) });
  const { json } = await runCheck([at("onceflow.yaml")]);
  return json().flows[0].findings.map(({ rule }) => rule);
}

test("a sound configuration has no finding, though none of its variables is set", async () => {
  expect(await rulesTrippedBy({})).toEqual([]);
});

test.each([
  ["invalid-setting", { route: { concurency: 5 } }, { route: { concurrency: "${N}" } }],
  ["secret-in-configuration", { source: { auth: { type: "token", secrets: ["a long random text"] } } }, {}],
  [
    "secret-in-configuration",
    { route: { target: { type: "http", url: "https://flow.example/?sig=abc" } } },
    { route: { target: { type: "http", url: "https://flow.example/?sig=${SIG}" } } },
  ],
  [
    "open-webhook",
    { source: { auth: { type: "none" } } },
    { source: { auth: { type: "none" }, allow: ["10.0.0.0/8"] } },
  ],
  [
    "route-without-key",
    { route: { key: undefined } },
    { route: { key: undefined }, source: { id: "@triggerBody()?['n']" } },
  ],
  [
    "ordered-without-callback",
    { route: { ordered: true } },
    { route: { ordered: true, target: { ...FLOW, callback: true } } },
  ],
  ["timeout-past-flow-limit", { route: { timeout: "3m" } }, { route: { timeout: "2m" } }],
  [
    "write-back-without-guard",
    { source: TABLE, route: { target: TABLE } },
    { source: TABLE, route: { target: TABLE, ignoreActors: ["robot"] } },
  ],
  [
    "actor-never-known",
    { route: { ignoreActors: "robot" } },
    { route: { ignoreActors: "robot" }, source: { actor: "@triggerBody()?['by']" } },
  ],
  ["no-alert-channel", { alerts: { rules } }, {}],
  ["no-silence-rule", { alerts: { channels } }, {}],
])("%s is found, and not in its twin", async (rule, faulty, twin) => {
  expect(await rulesTrippedBy(faulty)).toContain(rule);
  expect(await rulesTrippedBy(twin)).not.toContain(rule);
});
