import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { databases, openTestStore } from "../../support/stores.ts";

const HOUR = 3_600_000;

describe.each(databases)("a decision binds to what its author saw, on $name", ({ name, place }) => {
  /** Every call fails with `status`, so each event and each reprocessing leaves a dead letter. */
  async function withDeadLetters(count, { status = 400, where = place() } = {}) {
    const clock = new VirtualClock();
    const sink = await startSink(() => status);
    const service = await runService(oneRoute(sink), { clock, ...where });
    let sent = 0;
    async function arrive(more) {
      for (let each = 0; each < more; each++) await service.send("in", { eventId: `e-${++sent}`, entityId: "c-1" });
      await service.idle();
    }
    const decide = async (action, request, headers) =>
      (await service.api(`/dead-letters/${action}`, { filter: {}, reason: "Junk", ...request }, headers)).body;
    const preview = (action, request, headers) => decide(action, { ...request, dryRun: true }, headers);
    const left = async () => (await service.list("/dead-letters")).map(({ eventId }) => eventId);
    async function signIn(person) {
      const { token } = (await service.api("/tokens", { name: person, scopes: ["operate"] })).body;
      return { authorization: `Bearer ${token}` };
    }
    await arrive(count);
    return { service, sink, clock, arrive, decide, preview, left, signIn };
  }

  test("two operators preview three, two more arrive, and both discard: the two stay", async () => {
    const { arrive, decide, preview, left, signIn } = await withDeadLetters(3);
    const [ann, bob] = [await signIn("ann"), await signIn("bob")];
    const [anns, bobs] = [await preview("discard", {}, ann), await preview("discard", {}, bob)];
    await arrive(2);

    const first = await decide("discard", { previewId: anns.previewId }, ann);
    expect(first).toMatchObject({ count: 3, skipped: 0, unseen: 2 });
    expect(await decide("discard", { previewId: bobs.previewId }, bob)).toMatchObject({
      count: 0,
      skipped: 3,
      skippedBecause: [
        { cause: `It was discarded by ann at 2026-01-01T00:00:00.000Z (audit entry ${first.auditId}).`, count: 3 },
      ],
    });
    expect(await left()).toEqual(["e-4", "e-5"]);
  });

  test("requests that name no preview are bound too, though they share a token and race", async () => {
    const { arrive, decide, preview, left } = await withDeadLetters(3);
    await preview("discard");
    await preview("discard");
    await arrive(2);
    const reports = await Promise.all([decide("discard", { limit: 3 }), decide("discard")]);
    expect(reports.map(({ count }) => count).sort()).toEqual([0, 3]);
    expect(await left()).toEqual(["e-4", "e-5"]);

    expect(await decide("discard")).toMatchObject({ count: 2, previewId: null });
  });

  test("of two previews under one token, the one that showed less counts", async () => {
    const { arrive, decide, preview } = await withDeadLetters(1);
    await preview("discard");
    await arrive(1);
    await preview("discard");
    expect(await decide("discard")).toMatchObject({ count: 1, unseen: 1 });
  });

  test("a script that looks until it finds something takes what it found", async () => {
    const { arrive, decide, preview } = await withDeadLetters(0);
    await preview("discard");
    await arrive(1);
    await preview("discard");
    await arrive(1);
    expect(await decide("discard")).toMatchObject({ count: 1, unseen: 1 });
  });

  test("another's preview, or one of another action or selection, binds nothing", async () => {
    const { arrive, decide, preview, signIn } = await withDeadLetters(1);
    await preview("discard", {}, await signIn("ann"));
    await preview("confirm");
    await preview("discard", { filter: { route: "out" } });
    await preview("discard", { limit: 1 });
    await arrive(1);
    expect(await decide("discard")).toMatchObject({ count: 2, previewId: null });
  });

  test("a job in doubt that two people send again goes out once, though it is in doubt again", async () => {
    const { service, sink, decide, preview } = await withDeadLetters(1, { status: 504 });
    const request = { filter: { reason: "outcome-unknown" } };
    await preview("reprocess", request);
    await preview("reprocess", request);
    await decide("reprocess", request);
    await service.idle();

    const told = { count: 0, skippedBecause: [{ cause: expect.stringContaining("reprocessed by admin"), count: 1 }] };
    expect(await decide("reprocess", request)).toMatchObject(told);
    expect(await decide("reprocess", { filter: { ...request.filter, ids: [1] } })).toMatchObject(told);
    expect(sink.calls).toHaveLength(2);
  });

  test("a dead letter whose key a later event took over is left alone, with the cause", async () => {
    const sink = await startSink(() => 400);
    const service = await runService(oneRoute(sink, { key: "@triggerBody()['order']" }), place());
    const discard = async (more) =>
      (await service.api("/dead-letters/discard", { filter: {}, reason: "Bad", ...more })).body;
    await service.send("in", { order: 1, centre: "wrong" });
    await service.idle();
    await discard({ dryRun: true });
    await service.send("in", { order: 1, centre: "fixed" });
    await service.idle();
    expect(await discard()).toMatchObject({
      count: 0,
      unseen: 1,
      skippedBecause: [{ cause: expect.stringMatching(/superseded at .* took its place/) }],
    });
  });

  test("a withdrawal takes only the queued jobs that were previewed", async () => {
    const { service } = await withDeadLetters(0);
    const withdraw = async (more) => (await service.api("/jobs/withdraw", { filter: {}, reason: "Bad", ...more })).body;
    await service.api("/routes/out/pause", { reason: "Bad import" });
    await service.send("in", { eventId: "bad" });
    await withdraw({ dryRun: true });
    await service.send("in", { eventId: "good" });
    expect(await withdraw()).toMatchObject({ count: 1, unseen: 1 });
    expect(await service.jobs({ state: "queued" })).toMatchObject([{ eventId: "good" }]);
  });

  test("an erasure leaves the payloads that came after its dry run, and says so", async () => {
    const { service, arrive, decide } = await withDeadLetters(1);
    const erase = async (more) => (await service.api("/erase", { subject: "c-1", reason: "Asked", ...more })).body;
    await erase({ dryRun: true });
    await arrive(1);
    await decide("discard");
    expect(await erase()).toMatchObject({
      erased: { payloads: 1 },
      left: { payloads: 1 },
      notes: expect.arrayContaining([expect.stringContaining("after the dry run")]),
    });
    expect(await erase()).toMatchObject({ erased: { payloads: 1 }, left: { payloads: 0 } });
  });

  test("a resume does not end a pause that someone made after its author looked", async () => {
    const { service, signIn } = await withDeadLetters(0);
    const { paused } = (await service.api("/routes/out/pause", { reason: "Bad import" })).body;
    const later = await service.api("/routes/out/pause", { reason: "ERP upgrade" }, await signIn("bob"));
    const resume = async (seenPause) => (await service.api("/routes/out/resume", { reason: "Done", seenPause })).body;

    expect(await resume(paused)).toMatchObject({ code: "pause-changed", detail: expect.stringContaining("by bob") });
    expect(await resume(later.body.paused)).toMatchObject({ paused: null });
  });

  test("a preview that is unknown, expired or of another request changes nothing", async () => {
    const { clock, decide, preview, left } = await withDeadLetters(1);
    const { previewId } = await preview("discard");
    expect(await decide("discard", { previewId: "none" })).toMatchObject({ status: 409, code: "preview-unknown" });
    expect(await decide("confirm", { previewId })).toMatchObject({ status: 409, code: "preview-differs" });
    clock.advance(HOUR);
    expect(await decide("discard", { previewId })).toMatchObject({ status: 409, code: "preview-unknown" });
    expect(await left()).toEqual(["e-1"]);
  });

  test("an actor's previews are bounded, and push out nobody else's", async () => {
    const { previews } = (await openTestStore(place())).store.decisions;
    const by = (actor, previewId) => ({ actor, action: "discard", selection: {}, previewId });
    const anns = await previews.add(by("ann"), [1]);
    const bobs = [];
    while (bobs.length <= 100) bobs.push(await previews.add(by("bob"), [1]));

    await expect(previews.find(by("bob", bobs[0]))).rejects.toMatchObject({ code: "preview-unknown" });
    expect(await previews.find(by("bob"))).toMatchObject({ id: bobs[1] });
    expect(await previews.find(by("ann"))).toMatchObject({ id: anns });
  });

  if (name === "PostgreSQL") {
    test("a dry run on one node binds the decision on another", async () => {
      const where = place();
      const [one, other] = [await withDeadLetters(1, { where }), await withDeadLetters(0, { where })];
      await one.preview("discard");
      await one.arrive(1);
      expect(await other.decide("discard")).toMatchObject({ count: 1, unseen: 1 });
    });
  }
});
