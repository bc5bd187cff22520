import type { Clock } from "../../../core/clock.ts";
import type { Watch } from "../../../core/watch.ts";
import type { KnownFiles } from "./known-files.ts";
import type { SplitHistory } from "./rows/history.ts";
import type { FileSelection } from "./selection.ts";
import type { FileSourceSettings } from "./settings.ts";
import type { FileStatusReporter } from "./status.ts";
import type { WatchedFolder } from "./watched-folder.ts";

/** What the parts of a file source share during one turn. */
export interface FileSourceContext {
  settings: FileSourceSettings;
  folder: WatchedFolder;
  selection: FileSelection;
  watch: Watch;
  clock: Clock;
  known: KnownFiles;
  status: FileStatusReporter;
  history: SplitHistory;
  /** Whether another source takes this path, or puts files there. A folder's path ends with a slash. */
  belongsToOtherSource(path: string): boolean;
  /** Use this in place of `watch.report`, so that a source can add its own status to that of its files. */
  report: Watch["report"];
}
