import type { Store } from "../store/store.ts";

/** Makes the check that throws the problem which any event would meet now. Checks that overlap share one answer. */
export function readinessCheck(store: Store, checkRoom: () => void): () => Promise<void> {
  let underWay: Promise<unknown> | undefined;
  return async () => {
    checkRoom();
    // Only a write shows a full disk or a server that has become read-only. Nobody else wants this duty.
    underWay ??= store.control.duties.hold("readiness", "any node", 0).finally(() => {
      underWay = undefined;
    });
    await underWay;
  };
}
