import { type AccessStore, createAccessStore } from "./access.ts";
import { EngineQueue } from "./commit/engine-queue.ts";
import { type ControlStore, createControlStore } from "./control/index.ts";
import { createDecisionsStore, type DecisionsStore } from "./decisions/index.ts";
import { createEffectStore, type EffectStore } from "./effects.ts";
import type { StoreBackend } from "./engine.ts";
import { createHistoryStore, type HistoryStore } from "./history/index.ts";
import { createMonitoringStore, type MonitoringStore } from "./monitoring/index.ts";
import type { Queue } from "./queue.ts";
import { createUpkeepStore, type UpkeepStore } from "./upkeep/index.ts";
import { createWatchingStore, type WatchingStore } from "./watching/index.ts";

/** All durable state, in parts by what callers do. No SQL and no transaction crosses this seam. */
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

export function createStore(engine: StoreBackend): Store {
  const queue = new EngineQueue(engine);
  let closed: Promise<void> | undefined;
  return {
    queue,
    history: createHistoryStore(engine, queue.run),
    decisions: createDecisionsStore(engine, queue.run),
    control: createControlStore(engine),
    effects: createEffectStore(engine, queue.run),
    watching: createWatchingStore(engine, queue.run),
    monitoring: createMonitoringStore(engine),
    access: createAccessStore(engine, queue.run),
    upkeep: createUpkeepStore(engine),
    now: () => engine.transact(async (_sql, now) => now),
    isShared: engine.isShared,
    close() {
      closed ??= queue.drained().then(() => engine.close());
      return closed;
    },
  };
}
