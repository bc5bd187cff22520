import type { Engine } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";
import { FileRecords } from "./files.ts";
import { LooseSnapshots } from "./loose-snapshots.ts";
import { WatchRecords } from "./watches.ts";

export type { FileRecord, SplitFailures } from "./files.ts";
export { type LooseSnapshots, PROBE, PROBE_MARK } from "./loose-snapshots.ts";
export { STATUS_NOTE } from "./watches.ts";

/** What sources that poll or watch files keep from one turn to the next. */
export type WatchingStore = ReturnType<typeof createWatchingStore>;

export function createWatchingStore(engine: Engine, run: RunCommand) {
  return {
    sources: new WatchRecords(engine),
    files: new FileRecords(engine.sql),
    looseSnapshots: new LooseSnapshots(engine, run),
  };
}
