import type { ControlStore } from "../store/control/index.ts";

/** Makes the check that throws the problem which any event would meet now. Checks that overlap share one answer. */
export function readinessCheck(control: ControlStore, checkRoom: () => void): () => Promise<void> {
  let underWay: Promise<unknown> | undefined;
  return async () => {
    checkRoom();
    // Only a write shows a full disk or a server that has become read-only. Nobody else wants this duty.
    underWay ??= control.duties.hold("readiness", "any node", 0).finally(() => {
      underWay = undefined;
    });
    await underWay;
  };
}
