import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { startSink } from "../../../../stand-ins/sink.ts";
import { temporaryFolder } from "../../../../support/folder.ts";
import { runService } from "../../../../support/service.ts";

export const eventually = (read) => expect.poll(read, { timeout: 10_000, interval: 25 });

export function snapshotsIn(folder) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile() && entry.name !== "probe").map(({ name }) => name);
}

/** A folder source, `inbox`, whose route `out` rejects any content that holds the word "bad". */
export async function runInbox(place = {}, source = {}) {
  const sink = await startSink(({ text }) => (text.includes("bad") ? { status: 422, body: "No such centre" } : 200));
  const [inbox, storage] = [temporaryFolder(), join(temporaryFolder(), "snapshots")];
  mkdirSync(storage);
  const configuration = {
    sources: { inbox: { type: "folder", path: inbox, settle: "20ms", ...source } },
    routes: { out: { source: "inbox", target: { type: "http", url: sink.url } } },
    snapshots: { type: "folder", path: storage },
  };
  const service = await runService(configuration, place);
  const files = () => service.list("/files", { source: "inbox" });
  /** Resolves once the file has ended. */
  async function drop(name, content) {
    writeFileSync(join(inbox, name), content);
    await eventually(async () => (await files()).find(({ file }) => file.path === name)?.state ?? "").toMatch(
      /done|failed/,
    );
  }
  return { service, configuration, sink, inbox, storage, files, drop };
}
