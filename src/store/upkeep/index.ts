import type { StoreBackend } from "../backend.ts";
import { Backups } from "../backup/backups.ts";
import { Erasures } from "./erasures.ts";
import { Restores } from "./restores.ts";
import { Retention } from "./retention.ts";

export { diskCheck, freeBytesIn } from "../sqlite/data-folder.ts";
export type { SubjectData } from "./erasures.ts";
export { isRestorePause } from "./restores.ts";
export type { SubjectCursor } from "./retention.ts";
export { REMOVAL_BATCH, type RetentionPeriod } from "./retention.ts";

/** Removes what is old or must be erased, makes backups, and pauses routes after a restore. */
export type UpkeepStore = ReturnType<typeof createUpkeepStore>;

export function createUpkeepStore(backend: StoreBackend) {
  return {
    retention: new Retention(backend),
    erasures: new Erasures(backend),
    backups: new Backups(backend),
    restores: new Restores(backend),
  };
}
