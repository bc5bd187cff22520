import { type AccessStore, createAccessStore } from "./access.ts";
import type { StoreBackend } from "./backend.ts";
import { BackendQueue } from "./commit/queue.ts";
import { type ControlStore, createControlStore } from "./control/index.ts";
import { createDecisionsStore, type DecisionsStore } from "./decisions/index.ts";
import { createEffectStore, type EffectStore } from "./effects.ts";
import { createHistoryStore, type HistoryStore } from "./history/index.ts";
import { createMonitoringStore, type MonitoringStore } from "./monitoring/index.ts";
import type { Queue } from "./queue.ts";
import { createUpkeepStore, type UpkeepStore } from "./upkeep/index.ts";
import { createWatchingStore, type WatchingStore } from "./watching/index.ts";

/** All durable state, in parts by what callers do. Callers see no SQL and no transaction. */
export interface Store {
  queue: Queue;
  history: HistoryStore;
  decisions: DecisionsStore;
  control: ControlStore;
  effects: EffectStore;
  watching: WatchingStore;
  monitoring: MonitoringStore;
  access: AccessStore;
  upkeep: UpkeepStore;
  /** By the store's clock. */
  now(): Promise<number>;
  /** Whether other nodes may be using the same data. */
  isShared: boolean;
  /** Finishes the commits under way first. */
  close(): Promise<void>;
}

export function createStore(backend: StoreBackend): Store {
  const queue = new BackendQueue(backend);
  let closed: Promise<void> | undefined;
  return {
    queue,
    history: createHistoryStore(backend, queue.run),
    decisions: createDecisionsStore(backend, queue.run),
    control: createControlStore(backend),
    effects: createEffectStore(backend, queue.run),
    watching: createWatchingStore(backend, queue.run),
    monitoring: createMonitoringStore(backend),
    access: createAccessStore(backend, queue.run),
    upkeep: createUpkeepStore(backend),
    now: () => backend.transact(async (_sql, now) => now),
    isShared: backend.isShared,
    close() {
      closed ??= queue.drained().then(() => backend.close());
      return closed;
    },
  };
}
