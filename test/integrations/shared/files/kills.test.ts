import { execFile } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { startSink } from "../../../stand-ins/sink.ts";
import { temporaryFolder } from "../../../support/folder.ts";
import { spawnService } from "../../../support/process.ts";
import { databases } from "../../../support/stores.ts";
import { filesIn, inboxConfiguration, sha256 } from "./inbox.ts";

/** A killed node of PostgreSQL keeps its turn and its leases for seconds, so it is killed less often. */
const SIZES = { SQLite: { files: 10_000, kills: 6 }, PostgreSQL: { files: 1_000, kills: 1 } };

describe.each(databases)("on $name", (database) => {
  const { files, kills } = SIZES[database.name];

  test(`${files} files dropped at once, with kills on the way, each arrive once or are in doubt`, {
    timeout: 480_000,
  }, async () => {
    const folder = temporaryFolder();
    const at = (name) => join(folder, name);
    for (const name of ["inbox", "done", "failed"]) mkdirSync(at(name));
    const sink = await startSink();
    const source = { settle: "200ms", onDone: { moveTo: "./done" }, onFailed: { moveTo: "./failed" }, deletes: true };
    const { databaseUrl } = database.place();
    const start = () =>
      spawnService(inboxConfiguration(sink.url, source), {
        folder,
        args: databaseUrl ? ["--database", databaseUrl] : [],
      });
    const patiently = (read) => expect.poll(read, { timeout: 400_000, interval: 200 });

    let service = await start();
    const writing = promisify(execFile)("sh", ["-c", `for n in $(seq ${files}); do printf $n > $n; done`], {
      cwd: at("inbox"),
    });
    for (let kill = 1; kill <= kills; kill++) {
      await patiently(() => sink.calls.length).toBeGreaterThan((kill * files) / (kills + 2));
      await service.kill();
      service = await start();
    }
    await writing;
    await patiently(() => readdirSync(at("inbox")).length).toBe(0);

    const bodies = sink.calls.map(({ text }) => JSON.parse(text));
    const arrived = new Set(bodies.map(({ name }) => name));
    const jobs = await service.jobs();
    const inDoubt = jobs.filter(({ state }) => state !== "completed");
    const [done, failed] = [filesIn(at("done")), filesIn(at("failed"))];
    expect(arrived.size).toBe(bodies.length);
    expect(bodies.filter(({ change, name, hash }) => change !== "created" || hash !== sha256(name))).toEqual([]);
    expect([jobs.length, new Set([...done, ...failed]).size]).toEqual([files, files]);
    expect(done.filter((name) => !arrived.has(name))).toEqual([]);
    expect(inDoubt.map(({ reason }) => reason)).toEqual(failed.map(() => "outcome-unknown"));
  });
});
