import type { Clock } from "../core/clock.ts";
import { sqliteBackend } from "./sqlite/backend.ts";
import { connect } from "./sqlite/connection.ts";
import { createStore, type Store } from "./store.ts";

/**
 * A store for a drill. It writes no file, and runs on the caller's thread. `beforeCommit` is called at each commit of
 * the queue.
 */
export function openStoreInMemory(clock: Clock, beforeCommit: () => void): Store {
  const connection = connect(":memory:");
  const commit: typeof connection.commit = (commands, now) => {
    beforeCommit();
    return connection.commit(commands, now);
  };
  return createStore(sqliteBackend({ ...connection, commit }, clock));
}
