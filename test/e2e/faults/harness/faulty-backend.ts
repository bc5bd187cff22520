import { setImmediate as nextTurn } from "node:timers/promises";
import { storeUnavailable } from "../../../../src/store/problems.ts";

/** Wraps a real store backend. `failure()` is asked about each write, and says if it fails "before" or "after" it is made. */
export function faultyBackend(backend, failure) {
  const underWay = new Set();

  const fallible =
    (write) =>
    async (...args) => {
      const moment = failure();
      if (moment === "before") throw storeUnavailable("the write was lost");
      const written = write(...args);
      underWay.add(written);
      const result = await written.finally(() => underWay.delete(written));
      if (moment === "after") throw storeUnavailable("its answer was lost");
      return result;
    };

  /** Resolves once no write is under way, and none follows from the last. */
  async function writesEnded() {
    do {
      await Promise.allSettled(underWay);
      // One turn of the event loop for the backend's callers to ask for more, and one for the next commit to begin.
      await nextTurn();
      await nextTurn();
    } while (underWay.size > 0);
  }

  const writes = ["commit", "transact", "changeQueue"].map((name) => [name, fallible(backend[name])]);
  return { ...backend, ...Object.fromEntries(writes), writesEnded };
}
