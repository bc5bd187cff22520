import type { Clock } from "../../../core/clock.ts";
import type { Watch } from "../../../core/watch.ts";
import type { Board } from "./board.ts";
import type { History } from "./history.ts";
import type { KnownFiles } from "./known-files.ts";
import type { Place } from "./place.ts";
import type { FileSettings } from "./settings.ts";

/** What the parts of a file source share during one turn. */
export interface Scene {
  settings: FileSettings;
  place: Place;
  watch: Watch;
  clock: Clock;
  known: KnownFiles;
  board: Board;
  history: History;
  /** Whether another source takes this path, or puts files there. A folder's path ends with a slash. */
  isAnothers(path: string): boolean;
  report: Watch["report"];
}
