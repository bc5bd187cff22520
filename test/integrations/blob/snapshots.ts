import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { BlobSnapshots } from "../../../src/integrations/blob/snapshots.ts";
import { snapshotSchema } from "../../../src/runtime/configuration/schema.ts";
import { aContainer } from "../../stand-ins/azurite.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { runService } from "../../support/service.ts";
import { sha256 } from "../shared/files/inbox.ts";
import { blobConfiguration } from "./fixture.ts";

export function snapshotTests() {
  test("a snapshot of several blocks reads back as written, also in part, and is missing once removed", async () => {
    const { settings, names } = await aContainer();
    const storage = new BlobSnapshots(snapshotSchema.parse({ type: "blob", ...settings, prefix: "kept" }), systemClock);
    const chunks = [randomBytes(4 * 2 ** 20), randomBytes(3)];
    await storage.write("one", chunks, 4 * 2 ** 20 + 3);
    expect(await names()).toEqual(["kept/one"]);
    expect(sha256(await buffer(await storage.read("one")))).toBe(sha256(Buffer.concat(chunks)));
    const range = { start: 4 * 2 ** 20 - 2, end: 4 * 2 ** 20 + 1 };
    expect(await buffer(await storage.read("one", range))).toEqual(Buffer.concat(chunks).subarray(-5, -1));

    await storage.remove("one");
    await storage.remove("one");
    await expect(storage.read("one")).rejects.toMatchObject({ code: "snapshot-missing" });
  });

  test("a missing container stops the start", async () => {
    const container = await aContainer();
    const snapshots = { type: "blob", ...container.settings, container: "missing" };
    const configuration = { ...blobConfiguration(container, await startSink()), snapshots };
    await expect(runService(configuration)).rejects.toThrow(/missing cannot be used.*ContainerNotFound/);
  });

  test.skipIf(!hasPostgres)(
    "one node sends what another copied, and a node with other storage is refused",
    async () => {
      const container = await aContainer({ "a.txt": "the bytes" });
      const sink = await startSink(() => 400);
      const snapshots = { type: "blob", ...container.settings, prefix: "snapshots" };
      const configuration = {
        ...blobConfiguration(container, sink, { subfolders: true, onFailed: "delete" }),
        snapshots,
      };
      const place = { databaseUrl: newSchemaUrl() };
      const first = await runService(configuration, place);
      await expect.poll(container.names).not.toContain("a.txt");
      const second = await runService(configuration, place);
      await first.stop();

      sink.answer = () => 200;
      await second.api("/dead-letters/reprocess", { filter: {}, reason: "Fixed" });
      await expect.poll(() => sink.calls.map(({ text }) => text)).toEqual(["the bytes", "the bytes"]);
      expect(await second.list("/events")).toHaveLength(1);
      const elsewhere = { ...configuration, snapshots: { ...snapshots, prefix: "other" } };
      await expect(runService(elsewhere, place)).rejects.toThrow(/not where the snapshots/);
    },
  );
}
