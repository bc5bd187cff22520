import { type AccessStore, createAccessStore } from "./access/index.ts";
import { type ControlStore, createControlStore } from "./control/index.ts";
import { createDecisionsStore, type DecisionsStore } from "./decisions/index.ts";
import { createEffectStore, type EffectStore } from "./effects/index.ts";
import type { Engine } from "./engine.ts";
import { EngineQueue } from "./engine-queue.ts";
import { createHistoryStore, type HistoryStore } from "./history/index.ts";
import { createMonitoringStore, type MonitoringStore } from "./monitoring/index.ts";
import type { Queue } from "./queue.ts";
import { CallbackRecords } from "./records/callbacks.ts";
import { LockRecords } from "./records/locks.ts";
import { MemoryRecords } from "./records/memory.ts";
import { createUpkeepStore, type UpkeepStore } from "./upkeep/index.ts";
import { createWatchingStore, type WatchingStore } from "./watching/index.ts";

/** All durable state, in parts by what callers do. No SQL and no transaction crosses this seam. */
export interface Store {
  queue: Queue;
  callbacks: CallbackRecords;
  locks: LockRecords;
  memory: MemoryRecords;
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

export function createStore(engine: Engine): Store {
  const queue = new EngineQueue(engine);
  let closed: Promise<void> | undefined;
  return {
    queue,
    callbacks: new CallbackRecords(engine),
    locks: new LockRecords(engine),
    memory: new MemoryRecords(engine),
    history: createHistoryStore(engine),
    decisions: createDecisionsStore(engine),
    control: createControlStore(engine),
    effects: createEffectStore(engine),
    watching: createWatchingStore(engine),
    monitoring: createMonitoringStore(engine),
    access: createAccessStore(engine),
    upkeep: createUpkeepStore(engine),
    now: () => engine.transact([], async (_sql, now) => now),
    isShared: engine.isShared,
    close() {
      closed ??= queue.drained().then(() => engine.close());
      return closed;
    },
  };
}
