import type { Clock } from "../../core/clock.ts";
import type { SnapshotStorage } from "../../core/file.ts";
import type { Log } from "../../core/log.ts";
import type { Observer } from "../../core/observer.ts";
import type { Watcher } from "../../engine/watching/watcher.ts";
import type { Carryover } from "../../operations/carryover.ts";
import type { Naming } from "../../operations/names.ts";
import type { Replies } from "../../operations/replies.ts";
import type { Tracing } from "../../operations/tracing/tracing.ts";
import type { Store } from "../../store/store.ts";

/** What lasts as long as the process, whichever configuration is in force. */
export interface ProcessResources {
  store: Store;
  dataFolder: string;
  clock: Clock;
  log: Log;
  observer: Observer;
  replies: Replies;
  snapshots: SnapshotStorage;
  /** Rejects unless a source may take snapshots. */
  checkSnapshots(): Promise<void>;
  /** The latest of each source. */
  watchers: Map<string, Watcher>;
  carryover: Carryover;
  tracing: Tracing | undefined;
  /** Where this node listens. */
  url(): string;
}

/** With what is remembered of one configuration's names. */
export type WiringContext = ProcessResources & Pick<Naming, "originOf" | "masks" | "presentSource">;
