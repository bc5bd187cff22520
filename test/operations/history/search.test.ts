import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { search } from "../../../src/operations/history/search.ts";
import { SHORT_TAIL } from "../../../src/store/history/index.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { anEvent, databases, openTestStore } from "../../support/stores.ts";
import { withScriptedTarget } from "../scripted-target.ts";

describe.each(databases)("on $name", (database) => {
  test("an event is found by each of its names, and by no other", async () => {
    const route = { when: "@not(equals(triggerBody()?['status'], 0))", key: "@triggerBody()?['key']" };
    const { play, get, api } = await withScriptedTarget(database.place(), route);
    const repeated = { eventId: "e-1", entityId: 4711, correlationId: "c-1", key: "INV-7:3", run: "08585CU1" };
    await play(
      repeated,
      repeated,
      { eventId: "e-2", entityId: 4711, status: 0 },
      { eventId: "e-3", entityId: "ab12-cd", key: "INV-70:3" },
    );
    const find = async (q) =>
      (await get(`/search?${new URLSearchParams({ q })}`)).items.map(
        ({ event, matched, routes }) => `${event.eventId} by ${matched}: ${routes.map(({ state }) => state)}`,
      );

    expect(await find(" 4711 ")).toEqual(["e-2 by subject: filtered", "e-1 by subject: completed"]);
    expect(await find("e-1")).toEqual(["e-1 by eventId: completed"]);
    expect(await find("c-1")).toEqual(["e-1 by correlationId: completed"]);
    expect(await find("INV-7:3")).toEqual(["e-1 by key: completed"]);
    expect(await find("inv-7")).toEqual(["e-1 by key: completed"]);
    expect(await find("08585CU1")).toEqual(["e-1 by runId: completed"]);
    expect(await find("AB12-CD")).toEqual(["e-3 by subject: completed"]);
    expect(await find("B12-c")).toEqual(["e-3 by subjectPart: completed"]);
    for (const q of ["INV", "%", "47_1", "!", "' or 1=1 --", "\\", "😀"]) expect(await find(q)).toEqual([]);
    for (const q of ["", "%20", "a%00", "a".repeat(2_001)]) expect((await api(`/search?q=${q}`)).status).toBe(400);
  });

  test("an effect is found by its key, in every scope", async () => {
    const { get, api } = await withScriptedTarget(database.place());
    for (const scope of ["mail", "letter"]) await api("/ledger/claim", { scope, key: "lead-9", owner: "run-1" });
    expect((await get("/search?q=LEAD-9")).effects).toMatchObject([{ scope: "letter" }, { scope: "mail" }]);
    expect((await get("/search?q=lead-90")).effects).toEqual([]);
  });

  test("a subject's newest events are found across a long history, and the rest is admitted", async () => {
    const { store, queue } = await openTestStore(database.place());
    expect(await search(store, "s-0")).toEqual({ items: [], more: false, effects: [] });
    await queue.accept(Array.from({ length: 1_100 }, (_, n) => anEvent({ subject: `s-${n % 40}`, jobs: [] })));

    const { items, more } = await search(store, "s-0");
    expect(items.map(({ event }) => event.seq)).toEqual(Array.from({ length: 25 }, (_, n) => 1_081 - 40 * n));
    expect(more).toBe(true);
  });
});

test("a running service indexes what it has accepted by itself", async () => {
  const [clock, dataFolder] = [new VirtualClock(), temporaryFolder()];
  const service = await runService(oneRoute(await startSink(), { when: "@false" }), { dataFolder, clock });
  await Promise.all(Array.from({ length: SHORT_TAIL + 1 }, (_, n) => service.send("in", { eventId: `e-${n}` })));
  for (let second = 0; second < 3; second++) {
    clock.advance(1_000);
    await service.api("/search?q=e-1");
    await service.api("/search?q=e-2");
  }
  await service.stop();

  const { store } = await openTestStore({ dataFolder });
  expect(await store.history.index.extend(0)).toBe(false);
  expect((await store.monitoring.marks.all()).get("indexed/events")).toBe(SHORT_TAIL + 1);
});
