import type { Clock } from "../core/clock.ts";
import { createEffectStore } from "./effects/index.ts";
import { runBy } from "./rules/index.ts";
import { connect } from "./sqlite/connection.ts";
import { sqliteEngine } from "./sqlite/engine.ts";
import { createStore, type Store } from "./store.ts";

// Stores for drills, which keep nothing. SQLite runs on the caller's thread.

/** Each call is committed by itself, and so waits for nothing but promises. */
export function openLedgerInMemory(clock: Clock): Pick<Store, "effects" | "close"> {
  const engine = sqliteEngine(connect(":memory:"), clock);
  return { effects: createEffectStore(engine, runBy(engine.commit)), close: engine.close };
}

/** `beforeCommit` is told of each commit of the queue. */
export function openStoreInMemory(clock: Clock, beforeCommit: () => void): Store {
  const connection = connect(":memory:");
  const commit: typeof connection.commit = (commands, now) => {
    beforeCommit();
    return connection.commit(commands, now);
  };
  return createStore(sqliteEngine({ ...connection, commit }, clock));
}
