import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { verdictOf } from "../../../src/flows/drill/result.ts";
import { targetTypes } from "../../../src/integrations/index.ts";
import { isIdempotent } from "../../../src/integrations/shared/idempotent.ts";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { probeContexts } from "../../../src/runtime/doctor.ts";
import { loadDrilledSettings } from "../../../src/runtime/drill/settings.ts";
import { drillConfiguration } from "../../../src/runtime/drill/subject.ts";
import { runCheck } from "../../flows/check/command.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { writeConfiguration } from "../../support/service.ts";
import { drill, field, HTTP, KEY, play, variable, WITHOUT_ID, write } from "./route.ts";

test("a route with a key is safe in every scenario, and needs no secret", async () => {
  const scenarios = await drill({ route: { key: KEY, when: "@equals(triggerBody()?['eventType'], 'approved')" } });
  expect(scenarios.filter(({ verdict }) => verdict !== "safe")).toMatchObject([
    { name: "echo", verdict: "not-applicable" },
  ]);
  expect(scenarios.find(({ name }) => name === "burst").effects).toMatchObject([{ expected: 25, actual: 25 }]);
  expect(scenarios.find(({ name }) => name === "crash").summary).toContain("dead letter (outcome-unknown)");
});

test.each(["repeated", "simultaneous", "crash"])("with no id and no key, %s holds the repeat", async (name) => {
  const summary = expect.stringContaining("dead letter (conflict)");
  expect(await play(name, { body: WITHOUT_ID })).toMatchObject({ verdict: "safe", effects: [{ actual: 1 }], summary });
});

test("repeats that the source wants are no harm", async () => {
  const scenarios = await drill({ body: WITHOUT_ID, source: { repeats: true } });
  expect(verdictOf(scenarios)).toBe("safe");
  expect(scenarios.find(({ name }) => name === "repeated").verdict).toBe("not-applicable");
});

test("with no id and no key a repeat after days runs twice, and the steps show it", async () => {
  const { harm, effects, witness } = await play("late", { body: WITHOUT_ID });
  expect({ harm, effects }).toMatchObject({ harm: "duplicated", effects: [{ expected: 1, actual: 2 }] });
  expect(witness.steps.map(({ actor, kind }) => `${actor} ${kind}`)).toEqual(
    ["Delivery 1", "Delivery 2"].flatMap((actor) => ["event", "effect", "end"].map((kind) => `${actor} ${kind}`)),
  );
});

const statuses = (moved) => ({ route: { target: { ...HTTP, statuses: moved } } });
const PUT = { ...HTTP, method: "put" };

describe.each([
  ["late", "duplicated", { body: WITHOUT_ID }, { body: WITHOUT_ID, source: { fingerprint: true } }],
  ["late", "duplicated", { source: { dedupe: "1h" } }, { source: { dedupe: "1h" }, route: { key: KEY } }],
  ["crash", "duplicated", { source: { dedupe: "1s" } }, { route: { target: { ...HTTP, idempotent: true } } }],
  ["timeout", "duplicated", statuses({ 504: "transient" }), { route: { lookup: { url: variable("LOOKUP_URL") } } }],
  ["throttled", "lost", statuses({ 429: "done" }), {}],
  ["outage", "lost", statuses({ 503: "done" }), { route: { retry: { attempts: 1 } } }],
  ["burst", "lost", { route: { key: "@utcNow('yyyy')" } }, { source: { rate: { limit: 10, per: "1s" } } }],
  [
    "missing-fields",
    "lost",
    { route: { key: "@coalesce(triggerBody()?['entityId'], 'none')" } },
    { route: { key: KEY } },
  ],
  ["reordered", "lost", { source: { id: field("entityId") } }, { route: { key: field("entityId") } }],
  ["reordered", "lost", { route: { target: PUT } }, { route: { target: PUT, dropStale: true } }],
  [
    "echo",
    "looping",
    { route: { ignoreActors: "bot" } },
    { source: { actor: field("by") }, route: { ignoreActors: "bot" } },
  ],
  [
    "echo",
    "looping",
    { route: { loop: { limit: 3, per: "1m" } } },
    { route: { ignoreActors: "bot", changed: "status" } },
  ],
])("%s (%#)", (scenario, harm, flawed, fixed) => {
  test(`finds work ${harm}`, async () => {
    expect(await play(scenario, flawed)).toMatchObject({ verdict: "unsafe", harm });
  });

  test("is safe once fixed", async () => {
    expect(await play(scenario, fixed)).toMatchObject({ verdict: "safe" });
  });
});

const lookup = (after) => ({ url: variable("LOOKUP_URL"), after });
const CALLING_BACK = { ...HTTP, callback: true };

async function doubtsFoundIn(settings) {
  const { findings } = (await runCheck([write(settings)])).json().flows[0];
  return findings.map(({ rule }) => rule).filter((rule) => ["status-hides-doubt", "lookup-too-soon"].includes(rule));
}

test.each([
  ...[408, 429, 500, 502, 504, 524].map((status) => [`${status} is retried`, statuses({ [status]: "transient" })]),
  ["502 frees the key", { route: { key: KEY, ...statuses({ 502: "permanent" }).route } }],
  ["502 completes the job", statuses({ 502: "done" })],
  ["a no counts after 2 minutes", { route: { lookup: lookup("2m") } }],
  ["a no counts before its timeout", { route: { timeout: "10m", lookup: lookup("5m") } }],
  ["a no counts soon after a callback is due", { route: { target: CALLING_BACK, lookup: lookup("30s") } }],
  ["a no counts soon after a lock ends", { route: { target: { type: "pull" }, lookup: lookup("30s") } }],
])("a route on which %s is unsafe, and check says so too", async (_name, settings) => {
  expect(verdictOf(await drill({ ...settings, scenarios: ["outage", "timeout"] }))).toBe("unsafe");
  expect(await doubtsFoundIn(settings)).toHaveLength(1);
});

test.each([
  ["a lookup without after", { lookup: lookup(undefined) }],
  ["a lookup that waits long enough", { lookup: lookup("10m") }],
  ["a callback", { target: CALLING_BACK }],
  ["a callback and a lookup without after", { target: CALLING_BACK, lookup: lookup(undefined) }],
  ["a consumer", { target: { type: "pull" } }],
  ["an idempotent consumer", { target: { type: "pull", idempotent: true } }],
  ["409 as done", statuses({ 409: "done" }).route],
  ["a long delay", { delay: "2h" }],
  [
    "an idempotent target that retries 502",
    { target: { ...HTTP, idempotent: true, statuses: { 502: "transient" } }, lookup: lookup("5s") },
  ],
])("a route with %s is safe, and check agrees", async (_name, route) => {
  const settings = { route: { key: KEY, ...route } };
  expect((await drill(settings)).filter(({ verdict }) => /unsafe|inconclusive/.test(verdict))).toEqual([]);
  expect(await doubtsFoundIn(settings)).toEqual([]);
});

test("the ERP guide's configuration is safe, through an overdue callback too", async () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(readFileSync("docs/guides/erp.md", "utf8"));
  const { subjects } = await drillConfiguration(writeConfiguration(temporaryFolder(), yaml), { env: {}, seed: "1" });
  const { scenarios } = subjects[0];
  expect(verdictOf(scenarios)).toBe("safe");
  expect(scenarios.find(({ name }) => name === "timeout").summary).toMatch(
    /500.*502.*504.*429 with a run id.*callback/,
  );
});

test("a consumer that loses its lock leaves the job in doubt", async () => {
  const { summary, effects } = await play("timeout", { route: { target: { type: "pull" } } });
  expect([summary, effects[0].actual]).toEqual([expect.stringContaining("dead letter (outcome-unknown)"), 1]);
});

test("a gateway's outage leaves a few jobs in doubt, and the others run once it ends", async () => {
  const { summary, effects } = await play("outage", {});
  expect(summary).toContain("dead letter (outcome-unknown)");
  expect(effects[0].expected).toBe(25);
  expect(effects[0].actual).toBeGreaterThanOrEqual(20);
});

test("a loop that keeps the service from starting is unsafe", async () => {
  const source = { type: "folder", path: "in", subfolders: true, auth: undefined };
  const route = { target: { type: "folder", path: "in/out" } };
  expect(await play("echo", { source, route })).toMatchObject({ verdict: "unsafe", harm: "looping" });
});

test("a sample that the route does not accept is inconclusive, with the reason", async () => {
  const scenarios = await drill({ route: { when: "@equals(triggerBody()?['eventType'], 'paid')" } });
  expect(verdictOf(scenarios)).toBe("inconclusive");
  expect(scenarios.filter(({ verdict }) => verdict !== "inconclusive")).toEqual([]);
  expect(scenarios[0].summary).toContain("This condition is false");
});

test("a made-up event meets simple conditions, and has an id only if its source gives one", async () => {
  const route = { when: "@and(equals(triggerBody()?['a/b'], 'x'), greater(triggerOutputs()?['body/total'], 100))" };
  expect(await play("late", { body: null, route })).toMatchObject({ verdict: "unsafe" });
  const source = { auth: { type: "github", secrets: [variable("SECRET")] } };
  expect(await play("late", { body: null, route, source })).toMatchObject({ verdict: "safe" });
});

test("the events of a burst differ in a field that a condition reads, as far as it lets them", async () => {
  const route = { key: field("entityId"), when: "@not(empty(triggerBody()?['entityId']))", filter: "version eq 3" };
  expect(await play("burst", { route })).toMatchObject({ verdict: "safe", effects: [{ actual: 25 }] });
});

test("a local flow is drilled up to its start, and the report says so", async () => {
  const target = { type: "flow", path: resolve("examples/flows/naive/invoice.json"), idempotent: "Add_posting" };
  const notes = [expect.stringContaining("up to the start of its flow")];
  expect(await play("crash", { route: { target } })).toMatchObject({ verdict: "safe", notes });
});

test("an id in a header tells repeats from other events", async () => {
  const source = { id: "@triggerOutputs()?['headers']?['X-Delivery']" };
  const scenarios = await drill({ source, headers: { "x-delivery": "d-1" }, scenarios: ["repeated", "burst"] });
  expect(scenarios.map(({ effects }) => effects[0].actual)).toEqual([1, 25]);
});

test("a mistake anywhere in the file is refused, as is a limit whose variable is not set", async () => {
  await expect(drill({ route: { keyy: KEY } })).rejects.toThrow("routes.erp.keyy");
  await expect(drill({ route: { concurrency: variable("N") } })).rejects.toThrow("N is not set");
});

test.each([
  { type: "rabbitmq", url: "amqp://ann@127.0.0.1", password: variable("PASSWORD"), queue: "in", auth: undefined },
  { type: "service-bus", namespace: variable("BUS"), queue: "in", auth: undefined },
])("a $type source and an ignored actor need no variable either", async (source) => {
  const route = { ignoreActors: variable("BOT") };
  expect(await play("repeated", { source, route })).toMatchObject({ verdict: "safe" });
});

test.each([
  { type: "http", url: "http://127.0.0.1/" },
  { type: "http", url: "http://127.0.0.1/", method: "PUT" },
  { type: "pull" },
  { type: "folder", path: "./out" },
])("the stand-in is as idempotent as the real target %j", async (target) => {
  const file = write({ route: { target } });
  const configuration = await loadConfiguration(file, { SECRET: "a long random text" });
  const context = probeContexts(configuration, temporaryFolder(), undefined).ofTarget("erp");
  const real = targetTypes[target.type].create(configuration.routes.erp.target, context);
  expect(isIdempotent((await loadDrilledSettings(file, {})).routes.erp.target)).toBe(real.idempotent);
});
