import type { FileVersion } from "../../../clients/disk/status.ts";
import type { JsonObject } from "../../../core/json.ts";
import type { EarlierActors } from "../../../core/merged-edits.ts";
import { Problem } from "../../../core/problem.ts";
import type { KnownFile } from "./known-files.ts";

/** One version of a file, as a listing shows it. */
export interface Entry extends FileVersion {
  /** From the top of the place, with forward slashes. */
  path: string;
  contentType?: string | undefined;
  /** The place's own hash of the content. It may be weak, so it only counts where there is no copy to go by. */
  fingerprint?: string | undefined;
  /** Who last changed it. */
  actor?: string | undefined;
  /** What else its event tells of it. */
  facts?: JsonObject | undefined;
}

/** A file or a subfolder that a listing could not look at. */
export interface Gap {
  path: string;
  cause: string;
}

/** What a listing finds beside files and folders. */
export interface Oddity {
  path: string;
  kind: "link" | "special";
}

/** Where a file can be seen after it is moved or deleted. */
export interface Trail {
  /** Call it while the file is still in its place. */
  pickUp(): Promise<void>;
  /** Gives the file if it has become larger. One that was deleted is put back first. */
  lookForGrowth(): Promise<Entry | undefined>;
  close(): void;
}

/** What becomes of an original: it is moved there, or deleted if there is no `moveTo`. */
export interface Disposal {
  entry: Entry;
  moveTo?: string | undefined;
  /** Letters and digits, the same each time that this disposal is tried. */
  token: string;
}

/** Where a source finds its files. A method that fails rejects with a problem. */
export interface Place {
  /** How many looks, and how many copies of tiny files, to have under way, if more than for a remote service. */
  readonly atOnce?: number;
  /** Every file, in the subfolders that `enters` allows. It fails if the place itself cannot be read. */
  list(enters: (folder: string) => boolean): AsyncIterable<Entry | Gap | Oddity>;
  /** Tells this place from another that has come to stand at its address, such as an empty mount point. */
  identity(): Promise<string>;
  look(path: string): Promise<Entry | undefined>;
  /** Exactly this version. Throws the problem `file-changed`, at the latest in place of ending, if that is gone. */
  read(entry: Entry): AsyncIterable<Uint8Array>;
  /** Touches no other version, and overwrites no other file. Trying it again finishes what a crash cut short. */
  dispose(disposal: Disposal): Promise<"disposed" | "absent" | "changed">;
  /** Who else has changed the file since it was known. */
  earlierActors?(entry: Entry, known: KnownFile | undefined): Promise<EarlierActors>;
  /** For a place in which a writer can go on writing to a file that has been moved or deleted. */
  trail?(disposal: Disposal): Trail;
  /** Tells of paths that may have changed; of any, if null. It may miss some. */
  notify?(listener: (path: string | null) => void, signal: AbortSignal): void;
}

export function fileChanged(): Problem {
  return new Problem({
    code: "file-changed",
    problem: "It changed while it was being copied.",
    mend: "It is tried again.",
  });
}
