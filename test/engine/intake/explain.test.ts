import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Payload } from "../../../src/core/payload.ts";
import { Explainer } from "../../../src/engine/intake/explain.ts";
import { eventReader } from "../../../src/integrations/webhook/events.ts";
import { onceflow } from "../../cli/run.ts";
import { load, yamlWith } from "../../runtime/configuration/files.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { databases, openTestStore } from "../../support/stores.ts";
import { BY_ACTOR, runRoute } from "./route.ts";

const IS_TRUE = "@equals(triggerBody()?['f'],'True')";
const [sqlite] = databases;

const explain = async (service, body, headers) => (await service.api("/explain", { source: "in", body, headers })).body;
const gateOf = ({ routes: [{ gates }] }, name) => gates.find(({ gate }) => gate === name);
const valuesAt = (explanation, name) =>
  gateOf(explanation, name).comparisons.flatMap(({ values }) => values.map(({ type, value }) => [type, value]));

describe.each(databases)("explain, on $name", (database) => {
  test("it foretells what becomes of any event", async () => {
    const route = {
      ignoreActors: "robot",
      filter: "total gt 0",
      key: "@triggerBody()?['k']",
      onDuplicate: "skip",
      dropStale: true,
      changed: "status",
      loop: { limit: 2, per: "1h" },
      delay: "1h",
    };
    const { service, resultsOf } = await runRoute(database, route, BY_ACTOR);
    const mostly = (usual, ...odd) => fc.oneof({ weight: 6, arbitrary: usual }, fc.constantFrom(...odd));
    const anEvent = fc.record({
      eventId: mostly(fc.uuid(), "repeated"),
      entityId: mostly(fc.nat(3), null),
      by: mostly(fc.constant("ada"), "robot"),
      total: mostly(fc.constant(1), 0, "much"),
      k: mostly(fc.uuid(), null, "held", "held"),
      version: mostly(fc.constant(5), 1, "etag"),
      status: fc.constantFrom("A", "B"),
    });

    const seen = new Set();
    const events = fc.sample(anEvent, { numRuns: 80, seed: 1, unbiased: true });
    for (const event of [...events, events[0]]) {
      const { duplicateOf, routes } = await explain(service, event);
      const foretold = duplicateOf === null ? routes[0].verdict.replace("pass", "job") : "repeat";
      expect(await resultsOf(event), JSON.stringify(event)).toEqual([foretold]);
      seen.add(foretold);
    }
    expect([...seen].sort()).toEqual(["conflict", "duplicate", "filtered", "invalid", "job", "loop", "repeat"]);
  });

  test("it shows what the gates remember, and changes none of it", async () => {
    const route = { changed: ["status", "note"], dropStale: true, debounce: "1m", loop: { limit: 1, per: "1h" } };
    const { service, resultsOf } = await runRoute(database, route);
    await resultsOf({ status: 1, version: 9 });
    const [{ id }] = await service.jobs();
    const explanation = await explain(service, { entityId: 7, status: "1", version: 10 });

    expect(explanation.routes).toMatchObject([{ route: "out", verdict: "pass" }]);
    expect(valuesAt(explanation, "dropStale").flat()).toEqual(["number", "10", "number", "9"]);
    expect(valuesAt(explanation, "changed").flat()).toEqual([
      "string",
      '"1"',
      "integer",
      "1",
      "absent",
      "",
      "absent",
      "",
    ]);
    expect(gateOf(explanation, "debounce").detail).toContain(`supersedes job ${id}`);

    expect(await service.list("/events")).toHaveLength(1);
    expect(await resultsOf({ status: "1", version: 9 })).toEqual(["job"]);
  });

  test("a stored event comes with what was recorded, since the gates have moved on", async () => {
    const { service, resultsOf } = await runRoute(database, { changed: "status" });
    await resultsOf({ eventId: "e-1", status: "A" });
    const [{ seq }] = await service.list("/events");

    expect((await service.api("/explain", { seq })).body).toMatchObject({
      event: { source: "in", eventId: "e-1", subject: "7" },
      duplicateOf: null,
      routes: [{ verdict: "filtered" }],
      recorded: { jobs: [{ route: "out" }], verdicts: [] },
      notes: [expect.stringContaining("can differ from what was recorded")],
    });
  });
});

test("a condition shows both values with their types", async () => {
  const { service } = await runRoute(sqlite, { when: IS_TRUE });
  const values = [
    { name: "triggerBody()?['f']", type: "boolean", value: "true" },
    { name: "'True'", type: "string", value: '"True"' },
  ];
  expect((await explain(service, { f: true })).routes).toMatchObject([
    { verdict: "filtered", gates: [{ gate: "when", verdict: "filtered", comparisons: [{ holds: false, values }] }] },
  ]);
});

test("only the comparisons that were made are shown, with every digit, and headers can be given", async () => {
  const when = "@or(equals(triggerOutputs().headers['x-kind'], 'a'), greater(1, 'never'))";
  const { service } = await runRoute(sqlite, { when, filter: "id eq 9007199254740992" });
  const explanation = await explain(service, '{"id": 9007199254740993}', { "X-Kind": "a" });

  expect(gateOf(explanation, "when").comparisons).toMatchObject([{ holds: true }]);
  expect(valuesAt(explanation, "filter").flat()).toEqual([
    "integer",
    "9007199254740993",
    "integer",
    "9007199254740992",
  ]);
});

test("it says why a version that cannot be compared is held", async () => {
  const { service } = await runRoute(sqlite, { dropStale: true });
  expect(gateOf(await explain(service, { entityId: 7, version: 'W/"a3"' }), "dropStale")).toMatchObject({
    verdict: "invalid",
    detail: expect.stringContaining("cannot compare it"),
  });
});

test("given its source's reader, a sample is split and described as a request would be", async () => {
  const { sources, routes } = await load(yamlWith());
  const { store, clock } = await openTestStore(sqlite.place());
  const readSample = (source, sample) => [eventReader(sources[source], clock)(sample)].flat();
  const explainer = new Explainer({ sources, routes, readSample, memory: store.queue, clock });

  const type = "application/cloudevents-batch+json";
  const batch = ["a", "b"].map((id) => ({ specversion: "1.0", id, source: "/crm", type: "changed", subject: "7" }));
  const payload = new Payload(Buffer.from(JSON.stringify(batch)), type);
  expect(await explainer.sample("crm", { payload, headers: { "content-type": type }, queries: {} })).toMatchObject({
    event: { eventId: "a", type: "changed", subject: "7" },
    notes: [expect.stringContaining("a batch of 2")],
  });
});

test("what a variable filled in is not shown", async () => {
  const route = { when: "@not(equals('a', toLower('${CODE}')))", filter: "code eq '${CODE}'", ignoreActors: "${CODE}" };
  const service = await runService(oneRoute(await startSink(), route, { actor: "@triggerBody()?['by']" }), {
    env: { CODE: "Q7Q7" },
  });
  const explanation = await explain(service, { code: "b" });

  expect(valuesAt(explanation, "filter")).toContainEqual(["string", "(hidden)"]);
  expect(JSON.stringify(explanation)).not.toMatch(/q7q7/i);
});

test.each([
  [{}, 400],
  [{ seq: 1, source: "in" }, 400],
  [{ source: "in", body: "{" }, 400],
  [{ source: "constructor", body: {} }, 404],
  [{ seq: 99 }, 404],
])("the request %j is refused with %i", async (request, status) => {
  const { service } = await runRoute(sqlite, {});
  expect((await service.api("/explain", request)).status).toBe(status);
});

test("the command explains a sample and a stored event", async () => {
  const { service, resultsOf } = await runRoute(sqlite, { when: IS_TRUE });
  await resultsOf({ f: true });
  const options = { env: { ONCEFLOW_URL: service.url, ONCEFLOW_TOKEN: ADMIN_TOKEN }, input: '{"f":true}' };

  expect((await onceflow(["explain", "in", "-"], options)).stdout).toContain(
    [
      "Route out would filter it.",
      `  when: filtered. This condition is false: ${IS_TRUE}`,
      "    equals(triggerBody()?['f'],'True'): false",
      "      triggerBody()?['f'] = true (boolean)",
      "      'True' = \"True\" (string)",
    ].join("\n"),
  );
  expect((await onceflow(["explain", "--event", "1"], options)).stdout).toContain("Recorded on out: filtered.");
  expect((await onceflow(["explain", "in"], { env: options.env })).code).toBe(2);
});
