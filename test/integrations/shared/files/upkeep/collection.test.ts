import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FolderSnapshots } from "../../../../../src/clients/disk/snapshots.ts";
import { RetentionSweeper, retentionSettings } from "../../../../../src/operations/upkeep/retention.ts";
import { SnapshotCollector } from "../../../../../src/operations/upkeep/snapshot-collector.ts";
import { Upkeep } from "../../../../../src/operations/upkeep/upkeep.ts";
import { checkSnapshots } from "../../../../../src/runtime/wiring/snapshots.ts";
import { DAY } from "../../../../operations/upkeep/support.ts";
import { temporaryFolder } from "../../../../support/folder.ts";
import { anEvent, databases, openTestStore } from "../../../../support/stores.ts";
import { eventually, snapshotsIn } from "./run-inbox.ts";

describe.each(databases)("snapshots on $name", ({ place }) => {
  async function setUp() {
    const where = place();
    const { store, queue, clock } = await openTestStore(where);
    const folder = join(temporaryFolder(), "snapshots");
    const snapshots = new FolderSnapshots(folder, 0);
    const warnings = [];
    const options = {
      ...{ store, clock, snapshots, routes: [], dataFolder: where.dataFolder, limits: { minFreeDisk: 0 } },
      log: { info() {}, warn: ({ detail }) => warnings.push(detail) },
      checkSnapshots: () => checkSnapshots(snapshots, store, true),
      retention: retentionSettings.parse({}),
      sources: { crm: { dedupe: 1 } },
    };
    await options.checkSnapshots();
    async function take(id, more = {}) {
      await snapshots.write(id, [Buffer.from(id)], id.length);
      const file = { path: id, name: id, contentType: "text/plain", snapshot: { id, size: id.length, hash: "" } };
      await queue.accept([
        anEvent({ type: "file.created", subject: id, file: JSON.stringify(file), jobs: [], ...more }),
      ]);
      return file;
    }
    async function sweep() {
      await new RetentionSweeper(options).sweep();
      await new SnapshotCollector(options).collect();
      return snapshotsIn(folder).sort();
    }
    const erase = (subject) => new Upkeep(options).erase({ subject, actor: "ann", reason: "Asked" });
    return { ...options, options, queue, folder, warnings, take, sweep, erase };
  }

  test("go with their payloads, but not while a job or a split needs them", async () => {
    const { store, queue, clock, take, sweep, erase } = await setUp();
    await take("ended");
    await take("queued", { jobs: anEvent().jobs });
    const file = await take("rows");
    await store.watching.sources.begin("crm", "node", 1);
    const note = (work) => {
      const notes = [{ kind: "work", key: "rows", value: JSON.stringify(work), awaits: null }];
      return queue.accept([], { source: "crm", holder: "node", notes, snapshots: [] });
    };
    await note({ split: { file } });
    clock.advance(29 * DAY);
    expect(await sweep()).toEqual(["ended", "queued", "rows"]);

    clock.advance(2 * DAY);
    expect(await sweep()).toEqual(["queued", "rows"]);
    expect(await store.watching.files.of(1)).toBeNull();
    expect((await erase("rows")).notes[0]).toContain("still being split");

    await note({});
    clock.advance(31 * DAY);
    expect(await sweep()).toEqual(["queued"]);
    expect(await store.watching.unusedSnapshots.dueForRemoval(clock.now(), 10)).toEqual([]);
  });

  test("go with a history that is removed before its payload", async () => {
    const { store, clock, take, sweep } = await setUp();
    await take("older");
    clock.advance(DAY);
    await take("newest");
    await store.upkeep.retention.history({ now: clock.now(), cutoff: clock.now() - 1 }, () => 0);
    expect(await sweep()).toEqual(["newest"]);
  });

  test("one that a crash left is collected once its source has had a new turn", async () => {
    const { store, snapshots, sweep } = await setUp();
    await store.watching.unusedSnapshots.reserve("crm", ["orphan", "unused"], DAY);
    await snapshots.write("orphan", [Buffer.from("half")], 4);
    expect(await sweep()).toEqual(["orphan"]);
    await store.watching.sources.begin("crm", "node", 1);
    expect(await sweep()).toEqual([]);
  });

  test("an erasure removes them at once, and while their storage is away none is forgotten", async () => {
    const { folder, warnings, take, sweep, erase } = await setUp();
    await take("first");
    await take("second");
    expect(await erase("first")).toMatchObject({
      erased: { payloads: 1, snapshots: 1 },
      notes: expect.arrayContaining([expect.stringContaining("keep its path, size and hash")]),
    });
    expect(snapshotsIn(folder)).toEqual(["second"]);

    renameSync(folder, `${folder}-away`);
    expect(await erase("second")).toMatchObject({ erased: { payloads: 1, snapshots: 0 }, left: { snapshots: 1 } });
    await sweep();
    expect(warnings).toEqual([expect.stringContaining(folder)]);
    renameSync(`${folder}-away`, folder);
    expect(await sweep()).toEqual([]);
  });

  test("none is removed while a backup is being read, nor held for long by one whose node died", async () => {
    const { store, options, clock, take, sweep, erase } = await setUp();
    await take("first");
    const backup = await new Upkeep(options).backUp("ann", "", true);
    expect((await erase("first")).notes[0]).toContain("A backup is under way");
    expect(await sweep()).toEqual(["first"]);
    await backup.toArray();
    await eventually(sweep).toEqual([]);

    await take("second");
    await store.watching.unusedSnapshots.suspendRemoval("dead", 1_000);
    await erase("second");
    expect(await sweep()).toEqual(["second"]);
    clock.advance(1_000);
    expect(await sweep()).toEqual([]);
  });
});
