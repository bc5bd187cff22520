import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { UNRESOLVED_STATES } from "../../src/core/job.ts";
import { openStore } from "../../src/store/open.ts";
import { FORMAT } from "../../src/store/schema/index.ts";
import { databases } from "../support/stores.ts";
import { definitionsIn } from "./dumps.ts";
import { answersAt, HOUR, STORES } from "./installation.ts";
import { factsOf, KINDS, load, runRecorded } from "./recorded.ts";

const FORMATS = readdirSync(STORES);

/** The SHA-256 of each released format's files. A search and replace must not change what a release wrote. */
const RELEASED = { "format-1": "31116c64e93c8763e70d342566c0daa5def215e40c05c43ea78bb8880361e905" };

test.each(Object.entries(RELEASED))("the recorded stores of %s are as they were released", (format, digest) => {
  const paths = readdirSync(join(STORES, format), { recursive: true }).map((name) => join(STORES, format, name));
  const hash = createHash("sha256");
  for (const path of paths.sort()) if (statSync(path).isFile()) hash.update(readFileSync(path));
  expect(hash.digest("hex")).toBe(digest);
});

test("the current format has its stores; if not, see CONTRIBUTING.md", () => {
  expect(FORMATS).toContain(`format-${FORMAT}`);
});

describe.each(FORMATS)("data in %s", (format) => {
  test.each(databases)("gets all that a new store has on $name, so no migration was edited", async (database) => {
    const places = [(await load(format, database.name)).place, database.place()];
    for (const place of places) await (await openStore(place)).close();

    expect(await definitionsIn(places[0])).toEqual(await definitionsIn(places[1]));
  });

  test.each(KINDS)("opens from %s, is whole, and has its work done once", async (kind) => {
    const { secrets, answers } = factsOf(format, kind);
    const service = await runRecorded(format, kind);

    expect(await answersAt(service, Object.keys(answers))).toMatchObject(answers);
    await expectMemory(service);
    await useSecrets(service, secrets);

    await letTimePass(service);
    await service.until(() => unresolvedJobs(service)).toEqual(LEFT_FOR_AN_OPERATOR);
    expect(deliveriesTo(service.sink)).toEqual(DELIVERIES);
    expect((await service.call("GET", secrets.reply)).status).toBe(200);
  });
});

describe.each(KINDS)("work that format 1 left in %s", (kind) => {
  const upgrade = (more) => runRecorded("format-1", kind, { more });
  const deliveriesAt = ({ sink }, path) => deliveriesTo(sink).filter((delivery) => delivery.startsWith(path));

  test("an ordered subject waits behind its job in doubt, and then goes on in order", async () => {
    const service = await upgrade(inLaneOfCutOff(101) + inLaneOfCutOff(102));
    await letTimePass(service);
    await service
      .until(() => service.jobs({ route: "erp", reason: "outcome-unknown" }))
      .toMatchObject([{ eventId: "cut-off" }]);
    expect(deliveriesAt(service, "/erp")).toEqual([]);

    await service.api("/dead-letters/confirm", { filter: { key: "cut-off" }, reason: "Checked" });
    const sent = () => service.sink.calls.filter(({ url }) => url === "/erp").map(({ text }) => text);
    await service.until(sent).toEqual([bodyOf(101), bodyOf(102)]);
  });

  test("a reprocessed job that is still queued delivers its correction", async () => {
    const service = await upgrade(
      `update jobs set requeued_from = 4, corrected_body = bytea('{"eventId":"mended"}') where route = 'paused';`,
    );
    await letTimePass(service);
    await service.until(() => deliveriesAt(service, "/paused")).toEqual(["/paused mended"]);
  });

  test("a sleeping run that a node had just taken up goes on once", async () => {
    const service = await upgrade(`update jobs set lease_token = 'old', lease_until = updated_at + 5000,
      due_at = updated_at + 5000 where route = 'runs';`);
    await letTimePass(service);
    await service.until(() => service.jobs({ route: "runs" })).toMatchObject([{ state: "completed", attempts: 1 }]);
    expect(deliveriesAt(service, "/post")).toEqual(["/post V-1 ü"]);
  });

  test("a new event and its job are numbered after the old ones, and counted with them", async () => {
    const { send, jobs, list } = await upgrade();
    await send("crm", { eventId: "new", eventType: "paused" });
    expect(await jobs({ eventId: "new" })).toMatchObject([{ id: 19, eventSeq: 20 }]);
    expect((await list("/routes")).find(({ name }) => name === "paused").jobs.queued).toBe(2);
  });
});

describe.each(databases)("at the upgrade from format 1, on $name", ({ name }) => {
  const upgrade = (edit) => runRecorded("format-1", name, { edit });

  test("a rejected job gives up its key, and one that was cut off does not", async () => {
    const { send, jobs } = await upgrade();
    await send("crm", { eventId: "new-1", eventType: "erp", entityId: "a", invoice: "rejected" });
    await send("crm", { eventId: "new-2", eventType: "erp", entityId: "b", invoice: "cut-off" });
    expect(await jobs({ key: "rejected" })).toMatchObject([{ state: "superseded" }, { eventId: "new-1" }]);
    expect(await jobs({ key: "cut-off" })).toHaveLength(1);
  });

  test("a job that met a 500 is taken to have been in doubt", async () => {
    const { send, jobs, api } = await upgrade((text) =>
      text.replace("auth: { type: none } }", `auth: { type: none }, id: "@triggerBody()?['eventId']" }`),
    );
    await api("/jobs/withdraw", { filter: { route: "flaky" }, reason: "Checked" });
    await send("crm", { eventId: "retried", eventType: "flaky", corrected: true });
    expect(await jobs({ route: "flaky" })).toMatchObject([{ reason: "withdrawn", attempts: 1 }]);
  });

  test("a route that is renamed at the same time is asked about, and keeps its jobs", async () => {
    const renamed = (more) => (text) => text.replace("  paused:\n", `  held:\n${more}`);
    await expect(upgrade(renamed(""))).rejects.toThrow("The route paused has left");
    const { jobs } = await upgrade(renamed("    formerly: paused\n"));
    expect(await jobs({ route: "held" })).toMatchObject([{ eventId: "held", state: "queued" }]);
  });
});

const LEFT_FOR_AN_OPERATOR = ["old rejected", "rejected rejected", "cut-off outcome-unknown"];
/** The flow's second call carries the answer to its first, which only its journal knows. */
const DELIVERIES = ["/answers repeatable", "/flaky retried", "/paused held", "/post V-1 ü", "/settled final"];

/** Repeats of an id, of a key whose job is gone, of a value and of an effect start nothing. */
async function expectMemory({ send, api, jobs }) {
  const before = (await jobs()).length;
  const posted = { eventId: "posted", eventType: "erp", entityId: "posted", invoice: "posted" };
  expect((await send("crm", { ...posted, note: "O'Neil's café\n☕" })).body).toMatchObject({ duplicate: true });
  await send("crm", { eventId: "new-1", eventType: "erp", entityId: "a", invoice: "forgotten" });
  await send("crm", { eventId: "new-2", eventType: "settled", entityId: "order", status: "final" });
  expect(await jobs()).toHaveLength(before);

  const { body } = await api("/ledger/claim", { scope: "mail", key: "sent", owner: "run-2" });
  expect(body).toMatchObject({ status: "done", result: { messageId: "m-1" } });
}

async function useSecrets({ api, call }, { token, download, lockToken, callback }) {
  const replies = [
    await api("/jobs", undefined, { authorization: `Bearer ${token}` }),
    await call("GET", download),
    await api("/pull/complete", { lockToken }),
    await call("POST", callback, { status: "succeeded" }),
  ];
  expect(replies.filter(({ status }) => status >= 300)).toEqual([]);
}

/** Past every delay and lease, with no route paused. */
async function letTimePass({ clock, list, api }) {
  clock.jump(2 * HOUR);
  clock.advance(60_000);
  for (const { name, paused } of await list("/routes")) {
    if (paused) await api(`/routes/${name}/resume`, { reason: "Checked" });
  }
}

const bodyOf = (id) => `{"eventId":"later-${id}"}`;

/** In format 1, an event and its job that waits behind the call that was cut off. */
const inLaneOfCutOff = (id) => `
  insert into events (seq, source, event_id, id_scope, correlation_id, received_at, headers, queries, body)
  select ${id}, source, 'later-${id}', '', 'later-${id}', received_at, '{}', '{}', bytea('${bodyOf(id)}')
  from events where event_id = 'cut-off';
  insert into jobs (id, event_seq, route, state, idempotency_key, priority, created_at, updated_at, lane, blocked)
  select ${id}, ${id}, route, 'queued', 'later-${id}', 0, created_at, created_at, lane, 1 from jobs where key = 'cut-off';`;

async function unresolvedJobs({ jobs }) {
  const unresolved = (await jobs()).filter(({ state }) => UNRESOLVED_STATES.includes(state));
  return unresolved.map(({ eventId, reason, state }) => `${eventId} ${reason ?? state}`);
}

function deliveriesTo({ calls }) {
  const deliveries = calls.filter(({ url }) => url !== "/alerts");
  return deliveries.map(({ url, text }) => `${url} ${JSON.parse(text).eventId ?? JSON.parse(text).voucher}`).sort();
}
