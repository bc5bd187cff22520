import type { Clock } from "../../core/clock.ts";
import type { SnapshotStorage } from "../../core/file.ts";
import type { Log } from "../../core/log.ts";
import type { Observer } from "../../core/observer.ts";
import type { SourceWatcher } from "../../engine/watching/watcher.ts";
import type { NamePlan } from "../../operations/names.ts";
import type { BackgroundState } from "../../operations/periodic-task.ts";
import type { Replies } from "../../operations/replies.ts";
import type { Tracing } from "../../operations/tracing/tracing.ts";
import type { Store } from "../../store/store.ts";

/** What lives as long as the process, and so is shared by the components of every configuration that it loads. */
export interface ProcessResources {
  store: Store;
  dataFolder: string;
  clock: Clock;
  log: Log;
  observer: Observer;
  replies: Replies;
  snapshots: SnapshotStorage;
  /** Rejects if this node cannot reach the installation's snapshots, and so must not run a source of files. */
  checkSnapshots(): Promise<void>;
  /** The latest watcher of each source, from which the next watcher takes over after a reload. */
  watchers: Map<string, SourceWatcher>;
  backgroundState: BackgroundState;
  tracing: Tracing | undefined;
  /** The address at which this node listens. */
  url(): string;
}

/** The process's resources, with what the store remembers about the names of one configuration's sources and routes. */
export type WiringContext = ProcessResources & Pick<NamePlan, "originOf" | "masks" | "presentSource">;
