// Takes the real service to where it has a job in every state and a row in every table, and saves its store as a crash
// would leave it. `node scripts/record-release.mjs stores` runs this.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { JOB_STATES } from "../../src/core/job.ts";
import { VirtualClock } from "../../src/core/virtual-clock.ts";
import { FORMAT as NUMBER } from "../../src/store/schema/index.ts";
import { startSink } from "../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../support/client.ts";
import { newSchemaUrl } from "../support/postgres.ts";
import { dumpPostgres, dumpSqlite, emptyTablesIn } from "./dumps.ts";
import { answersAt, HOUR, install, runInstalled, STORES } from "./installation.ts";

const FORMAT = `format-${NUMBER}`;
const reason = "For the record";

test.each(["sqlite", "postgres"])("%s is recorded", async (store) => {
  const databaseUrl = store === "postgres" ? newSchemaUrl() : undefined;
  const [folder, clock, sink] = [install(FORMAT), new VirtualClock(), await startSink(answerAsAsked)];
  const service = await runInstalled(FORMAT, { folder, clock, sink, databaseUrl });
  const context = { ...service, ...helpersOf(service), clock, sink };

  await outliveRetention(context);
  await decideOnDeadLetters(context);
  await fillLedger(context);
  const secrets = { ...(await signIn(context)), ...(await leaveWaiting(context)), ...(await leaveProcessing(context)) };
  expect(new Set((await service.jobs()).map(({ state }) => state))).toEqual(new Set(JOB_STATES));

  const kept = join(STORES, FORMAT, store);
  rmSync(kept, { recursive: true, force: true });
  mkdirSync(kept);
  const answers = await answersAt(service, await lastingPaths(service));
  writeFileSync(join(kept, "facts.json"), `${JSON.stringify({ now: clock.now(), secrets, answers }, null, 2)}\n`);
  // Both stores write the same kind of backup.
  if (!databaseUrl) writeFileSync(join(kept, "backup.gz"), gzipSync(await backUp(service)));
  cpSync(join(folder, "snapshots"), join(kept, "snapshots"), { recursive: true });
  const dump = databaseUrl ? dumpPostgres(databaseUrl) : dumpSqlite(join(folder, "data"));
  writeFileSync(join(kept, "dump.sql"), dump.replaceAll(folder, "/srv/onceflow"));
  // A hint passes from one node to another within a second, and so few events are not indexed for search.
  // A decision's batches last only while it is carried out.
  expect(emptyTablesIn(dump).sort()).toEqual(["decision_batches", "hints", "search_index"]);
});

/** Each event's body says what the target answers. With `never`, the call stays under way. */
function answerAsAsked({ text }) {
  const { answer = 200 } = JSON.parse(text);
  if (answer === "never") return undefined;
  return { status: answer, headers: { "content-type": "application/json" }, body: '{"voucher":"V-1 ü"}' };
}

function helpersOf(service) {
  async function post(path, content) {
    const { status, body, text } = await service.api(path, content);
    expect(status, text).toBeLessThan(300);
    return body;
  }
  /** Sends an event for one route, and gives its job once that is as expected. */
  async function run(route, eventId, expected, fields = {}) {
    await service.send("crm", { eventId, eventType: route, entityId: eventId, invoice: eventId, ...fields });
    const job = async () => (await service.jobs({ eventId }))[0];
    await expect.poll(job).toMatchObject(expected);
    return job();
  }
  return { post, run };
}

/** Retention removes the first event, whose key lingers, and has to leave the dead letter. */
async function outliveRetention({ run, clock, api, until }) {
  await run("erp", "forgotten", { state: "completed" });
  await run("erp", "old", { state: "dead-lettered" }, { answer: 400 });
  clock.jump(100 * 24 * HOUR);
  await run("erp", "posted", { state: "completed" }, { note: "O'Neil's café\n☕" });
  clock.advance(60_000);
  await until(async () => (await api("/events/1")).status).toBe(404);
}

async function decideOnDeadLetters({ run, post, send, idle, list, until }) {
  await send("crm", { eventId: "posted" });
  await send("crm", '{"eventId":"same-key","eventType":"erp","entityId":9007199254740993,"invoice":"posted"}');
  for (const action of ["reprocess", "discard", "confirm"]) {
    const { id } = await run("erp", action, { state: "dead-lettered" }, { answer: 400 });
    const correction = action === "reprocess" && { body: { eventType: "erp", invoice: action } };
    await post(`/dead-letters/${action}`, { filter: { ids: [id] }, reason, ...correction });
  }
  await idle();
  await run("erp", "rejected", { state: "dead-lettered" }, { answer: 400 });
  await post("/dead-letters/discard", { filter: { reason: "rejected" }, reason, dryRun: true });
  await send("crm", { eventId: "posted", eventType: "paused" });
  await post("/dead-letters/discard", { filter: { reason: "conflict" }, reason });
  await until(() => list("/alerts")).not.toEqual([]);
}

async function fillLedger({ post }) {
  const effect = (key) => ({ scope: "mail", key, owner: "run-1" });
  for (const key of ["sent", "failed", "begun"]) await post("/ledger/claim", effect(key));
  await post("/ledger/complete", { ...effect("sent"), result: { messageId: "m-1" } });
  await post("/ledger/fail", effect("failed"));
}

async function signIn({ post, call }) {
  await post("/subscriptions", { route: "pushed", url: "https://flows.example.com/run" });
  const { token } = await post("/tokens", { name: "reader", scopes: ["read"] });
  await call("POST", "/api/v1/session", { token }, { "x-onceflow-console": "1" });
  return { token };
}

async function leaveWaiting({ run, post, folder, sink, jobs, until }) {
  writeFileSync(join(folder, "inbox", "scan ü.txt"), "A scanned page.\n");
  await until(() => jobs({ route: "scans" })).toHaveLength(1);
  const [{ lockToken, file }] = (await post("/pull/receive", { route: "scans" })).items;

  await post("/routes/paused/pause", { reason });
  await run("paused", "held", { state: "queued" });
  await run("flaky", "retried", { state: "queued", attempts: 1 }, { answer: 500 });
  await run("settled", "draft", { state: "queued" }, { entityId: "order", status: "draft" });
  await run("settled", "final", { state: "queued" }, { entityId: "order", status: "final" });
  await run("runs", "asleep", { state: "waiting" });
  await run("approvals", "asked", { state: "waiting" }, { answer: 202 });
  const callbackUrl = sink.calls.find(({ url }) => url === "/approvals").headers["x-onceflow-callback-url"];
  return { lockToken, download: new URL(file.url).pathname, callback: new URL(callbackUrl).pathname };
}

/** One call under way may be repeated, and one may not. */
async function leaveProcessing({ run, send, until }) {
  await send("asks", { eventId: "answered" });
  let reply;
  void send("asks", { eventId: "repeatable", answer: "never" }).then((given) => (reply = given));
  await until(() => reply?.status).toBe(202);
  await run("erp", "cut-off", { state: "processing" }, { answer: "never" });
  return { reply: new URL(reply.headers.location, "https://onceflow.example.com").pathname };
}

/** Everything but the attempts under way, which the next start recovers. */
async function lastingPaths({ list, jobs }) {
  const all = await jobs();
  const cutOff = all.filter(({ state }) => state === "processing").map(({ eventId }) => eventId);
  const isLasting = ({ eventId }) => !cutOff.includes(eventId);
  const events = (await list("/events")).filter(isLasting);
  return [
    ...all.filter(isLasting).map(({ id }) => `/jobs/${id}`),
    ...all.filter(({ eventId }) => eventId === "reprocess").map(({ id }) => `/jobs/${id}/body`),
    ...events.map(({ seq }) => `/events/${seq}`),
    ...events.map(({ seq }) => `/events/${seq}/body`),
    ...events.filter(({ source }) => source === "inbox").map(({ seq }) => `/events/${seq}/file`),
    ...(await list("/audit")).map(({ id }) => `/audit/${id}`),
    ...(await list("/ledger")).map(({ scope, key }) => `/ledger/effect?${new URLSearchParams({ scope, key })}`),
    ...["/tokens", "/subscriptions", "/alerts?limit=1"],
  ];
}

async function backUp({ url }) {
  const response = await fetch(`${url}/api/v1/backup`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } });
  expect(response.status).toBe(200);
  return response.arrayBuffer();
}
