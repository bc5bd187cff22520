import { describe, expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { attemptLedger, Ledger } from "../../../src/engine/ledger.ts";
import { LEASE_MS } from "../../../src/engine/worker/attempts.ts";
import { handlerTarget } from "../../../src/integrations/handler/index.ts";
import { readTrigger } from "../../../src/store/history/events.ts";
import { storeUnavailable } from "../../../src/store/problems.ts";
import { stoppedServer } from "../../stand-ins/raw-servers.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { anEvent, claim, databases, openTestStore } from "../../support/stores.ts";
import { COMPLETED, dead, runHandler, withHandler } from "./handler.ts";

/** The handler target on a real store, with no worker to renew its leases. `wrap` can make the ledger fail. */
async function openTarget(statements, place, wrap = (ledger) => ledger) {
  const { store, queue, clock } = await openTestStore(place);
  const files = withHandler(statements);
  const ledger = wrap(attemptLedger(new Ledger(store.effects.ledger)));
  const context = { route: "erp", originalName: "erp", folder: files.folder, clock: systemClock, log: console, ledger };
  const target = handlerTarget.create({ path: "handler.ts", idempotent: false }, context);
  onTestFinished(() => target.close());
  await target.open();
  async function deliver() {
    await queue.accept([anEvent()]);
    const [job] = (await claim(queue, { recover: false })).jobs;
    return target.deliver({ ...job, lease: job, trigger: readTrigger(job.event), timeoutMs: 30_000 });
  }
  return { ...files, clock, deliver };
}

describe.each(databases)("on $name", ({ place }) => {
  test("a handler that busy-waits past its lease runs once, while webhooks are acknowledged", async () => {
    const clock = new VirtualClock();
    const { send, notes, allow, jobs, idle } = await runHandler(
      `if (body.block) { note("began"); until("go"); await once("k", () => note("effect")); }`,
      { ...place(), clock, route: { target: { idempotent: true } } },
    );
    await send("in", { block: true });
    await expect.poll(notes).toEqual(["began"]);
    for (let passedMs = 0; passedMs < 2.5 * LEASE_MS; passedMs += LEASE_MS / 4) {
      clock.advance(LEASE_MS / 4);
      expect((await send("in", {})).status).toBe(202);
      await expect.poll(async () => clock.advance(50) ?? (await jobs()).at(-1)).toMatchObject(COMPLETED);
    }
    allow("go");
    await idle();
    expect(notes()).toEqual(["began", "effect"]);
    expect((await jobs())[0]).toMatchObject({ ...COMPLETED, attempts: 1 });
  });

  test("an attempt that lost its lease records the effect under way, and can start no other", async () => {
    const { deliver, notes, allow, clock } = await openTarget(
      `await once("first", () => { note("first"); until("go"); });
       await once("second", () => note("second")).catch(() => note({ aborted: signal.aborted }));`,
      place(),
    );
    const outcome = deliver();
    await expect.poll(notes).toEqual(["first"]);
    clock.advance(LEASE_MS + 1);
    allow("go");
    expect(await outcome).toMatchObject({ kind: "unknown", detail: expect.stringContaining("lost its lease") });
    expect(notes()).toEqual(["first", { aborted: true }]);

    expect(await deliver()).toMatchObject({ kind: "done" });
    expect(notes().slice(2)).toEqual(["second"]);
  });

  test("a job that crashed after an effect is reprocessed without repeating it", async () => {
    const { run, reprocess, notes, allow, list } = await runHandler(
      `const { id } = await once(body.id, () => { note("posted"); return { id: body.id + 1n }; });
       if (!allowed("fixed")) process.exit(1);
       await once("mail", () => note("mailed " + id), { scope: "shared" });`,
      place(),
    );
    expect(await run('{"id":9223372036854775806}')).toMatchObject(dead("outcome-unknown"));
    allow("fixed");
    expect(await reprocess()).toMatchObject(COMPLETED);
    expect(notes()).toEqual(["posted", "mailed 9223372036854775807"]);
    expect(await list("/ledger")).toMatchObject([
      { scope: "out", key: "9223372036854775806", status: "done" },
      { scope: "shared", key: "mail", status: "done" },
    ]);
  });
});

test("an effect that a crash cut off is not run again until a person has settled it", async () => {
  const clock = new VirtualClock();
  const { run, reprocess, notes, api } = await runHandler(
    `note(await once("k", () => { note("began"); process.exit(1); }).catch((error) => error.name));`,
    { clock },
  );
  await run({});
  const swallowed = { ...dead("outcome-unknown"), detail: expect.stringMatching(/in progress.*returned all the same/) };
  expect(await reprocess()).toMatchObject(swallowed);
  clock.advance(130_000);
  expect(await reprocess()).toMatchObject({
    ...dead("outcome-unknown"),
    history: [{ excerpt: 'The effect is "k" in the scope "out".' }],
  });
  await api("/ledger/settle", { scope: "out", key: "k", status: "done", result: "V-1", reason: "It is in the ERP" });
  await api("/routes/out/resume", { reason: "Its three doubts are settled" });
  expect(await reprocess()).toMatchObject(COMPLETED);
  expect(notes()).toEqual(["began", "RetryLater", "OutcomeUnknown", "V-1"]);
});

test("what an effect throws or returns decides whether it may run again", async () => {
  const sink = await startSink((_, response) => void response.destroy());
  const { origin: closed } = await stoppedServer();
  const { run, notes, api, logs } = await runHandler(`
    await once(body.key, async () => {
      note(body.key);
      if (body.key === "fails-once" && attempt === 1) throw new RetryLater("The ERP answered 503.");
      if (body.key === "refused" && attempt === 1) await fetch("${closed}", { method: "POST" });
      if (body.key === "throws") throw new Error("The ERP answered 500.");
      if (body.key === "reset") await fetch("${sink.url}", { method: "POST" });
      if (body.key === "unsure") throw new OutcomeUnknown();
      if (body.key === "large") return "x".repeat(300_000);
      if (body.key === "cycle") return (body.self = body);
    });`);

  for (const key of ["fails-once", "refused"]) expect(await run({ key })).toMatchObject({ ...COMPLETED, attempts: 2 });
  for (const key of ["throws", "reset", "unsure", "large", "cycle"]) {
    expect(await run({ key })).toMatchObject({ ...dead("outcome-unknown"), attempts: 1 });
    expect((await api(`/ledger/effect?scope=out&key=${key}`)).body.status).toBe("in-progress");
  }
  expect(await run({ key: "unsure" })).toMatchObject(dead("attempts-exhausted"));
  for (const key of [undefined, "", "k".repeat(501), "a\0", {}]) {
    expect(await run({ key })).toMatchObject(dead("rejected"));
  }
  expect(notes()).toEqual([
    "fails-once",
    "fails-once",
    "refused",
    "refused",
    "throws",
    "reset",
    "unsure",
    "large",
    "cycle",
  ]);
  expect(JSON.stringify(logs)).not.toContain("unsure");
});

test("a rejection says whether an effect came before it", async () => {
  const { deliver, allow } = await openTarget(
    `if (allowed("post")) await once("k", () => {});
     throw new Rejection();`,
    databases[0].place(),
  );
  expect(await deliver()).toMatchObject({ kind: "permanent", isPartial: false });
  allow("post");
  expect(await deliver()).toMatchObject({ kind: "permanent", isPartial: true });
});

test("calls with one key share one run, and an attempt waits for the effects that it began", async () => {
  const { run, notes } = await runHandler(`
    const slow = () => new Promise((resolve) => setTimeout(resolve, 50)).then(() => { note("ran"); return new Date(0); });
    const both = Promise.all([once("k", slow), once("k", slow)]);
    if (attempt === 1) throw new RetryLater("Another branch failed.");
    note(await both);`);
  expect(await run({})).toMatchObject({ ...COMPLETED, attempts: 2 });
  expect(notes()).toEqual(["ran", ["1970-01-01T00:00:00.000Z", "1970-01-01T00:00:00.000Z"]]);
});

test("a claim whose answer is lost is withdrawn, and a completion is offered until the store takes it", async () => {
  const faults = { claim: 1, complete: 2 };
  const { deliver, notes } = await openTarget(
    `await once("k", () => note("ran"));`,
    databases[0].place(),
    (ledger) => ({
      ...ledger,
      async claim(...call) {
        const answer = await ledger.claim(...call);
        if (faults.claim-- > 0) throw storeUnavailable("cut off");
        return answer;
      },
      complete: (...call) =>
        faults.complete-- > 0 ? Promise.reject(storeUnavailable("down")) : ledger.complete(...call),
    }),
  );
  expect(await deliver()).toMatchObject({ kind: "transient", detail: expect.stringContaining("store is unavailable") });
  expect(notes()).toEqual([]);
  expect([await deliver(), await deliver()]).toMatchObject([{ kind: "done" }, { kind: "done" }]);
  expect(notes()).toEqual(["ran"]);
});

test.each([
  ["an unreadable answer within an effect", 'await once("k", () => JSON.parse("<html>"));'],
  ["a broken connection outside one", 'throw new Error("fetch failed", { cause: { code: "ECONNRESET" } });'],
])("%s is a doubt, and is not tried again", async (_, statements) => {
  const { run } = await runHandler(statements);
  expect(await run({})).toMatchObject({ ...dead("outcome-unknown"), attempts: 1 });
});
