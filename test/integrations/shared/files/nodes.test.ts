import { describe, expect, test } from "vitest";
import { hasPostgres, newSchemaUrl } from "../../../support/postgres.ts";
import { runService, writeConfiguration } from "../../../support/service.ts";
import { anEvent, databases, openTestStore } from "../../../support/stores.ts";
import { anInbox, inboxConfiguration } from "./inbox.ts";

describe.each(databases)("on $name", (database) => {
  test("what a turn commits after the next has begun is refused, events and notes alike", async () => {
    const { store, queue, clock } = await openTestStore(database.place());
    const notes = (value) => [{ kind: "cursor", key: "k", value, awaits: null }];
    const commit = (holder) =>
      queue.accept([anEvent()], { source: "crm", holder, notes: notes(holder), snapshots: [] });
    await store.watching.sources.begin("crm", "slow", 1_000);
    await commit("slow");
    clock.advance(1_000);
    expect(await store.watching.sources.begin("crm", "next", 1_000)).toBe(true);

    const [current, late, other] = await Promise.allSettled([
      commit("next"),
      commit("slow"),
      queue.accept([anEvent()]),
    ]);
    expect([current.status, late.status, other.status]).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(await store.watching.sources.notesAt("crm", "cursor", ["k"])).toEqual([{ key: "k", value: "next" }]);
    expect((await store.history.events.list({}, { limit: 10, order: "asc" })).items).toHaveLength(3);
  });
});

test("a reload hands the watch on without an event more or less", async () => {
  const inbox = await anInbox({}, { before: "echo a > a.csv; echo b > b.txt" });
  await inbox.drain();
  inbox.sh("echo c > c.csv");
  writeConfiguration(inbox.folder, inboxConfiguration(inbox.sink.url, { include: "*.csv" }));
  await inbox.service.reload("test");
  inbox.sh("echo d > d.txt");
  await inbox.drain();
  expect(inbox.changes().sort()).toEqual(["created a.csv", "created b.txt", "created c.csv"]);
});

describe.skipIf(!hasPostgres)("with several nodes", () => {
  test("one watches, and another takes over when it stops", async () => {
    const place = { databaseUrl: newSchemaUrl() };
    const inbox = await anInbox({}, { place, before: "echo a > a.csv" });
    await inbox.eventually(inbox.changes).toHaveLength(1);
    const second = await runService(inboxConfiguration(inbox.sink.url), {
      ...place,
      folder: inbox.folder,
      clock: inbox.clock,
    });
    inbox.sh("echo b > b.csv");
    await inbox.drain();
    await inbox.service.stop();
    inbox.service = second;
    inbox.sh("echo c > c.csv");
    await inbox.drain();
    expect(inbox.changes()).toEqual(["created a.csv", "created b.csv", "created c.csv"]);
  });

  test("a node is told at its start that it needs the snapshots of the others", async () => {
    const place = { databaseUrl: newSchemaUrl() };
    const { sink } = await anInbox({}, { place });
    const { snapshots, ...withoutSnapshots } = inboxConfiguration(sink.url);

    await expect(runService(withoutSnapshots, place)).rejects.toThrow(/where all of them can read it/);
    await expect(runService({ ...withoutSnapshots, snapshots }, place)).rejects.toThrow(/not where the snapshots/);
  });
});
