import type { Doorbell } from "../../core/doorbell.ts";
import type { SourceStatus } from "../../core/watch.ts";
import type { Following } from "../shared/changes/follow.ts";
import { listFirst } from "../shared/files/first-listing.ts";
import { type FileSource, watchFiles } from "../shared/files/watch-files.ts";
import type { FirstListing } from "../shared/first-listing.ts";
import { Mirror } from "./mirror.ts";
import { DrivePlace } from "./place.ts";
import type { DriveConnection, Reach } from "./reach.ts";
import { beginStart } from "./start.ts";
import { type Files, filesBelow } from "./tree.ts";

type Choice = Pick<FileSource, "selection" | "isAnothers">;

/** It bounds how long a file that waits, as for its marker, goes without a look. */
const SCAN_MS = 30_000;

/** Keeps the mirror up to date for one turn, and has the files in it watched from the first whole read on. */
export class DriveReader {
  readonly #connection: DriveConnection;
  readonly #choice: Choice;
  readonly #following: Following & { bell: Doorbell };
  #first: FirstListing | undefined;
  #mirror: Mirror | undefined;
  #place: DrivePlace | undefined;
  /** Stays set while the folder is missing, when the place keeps the files that it last had. */
  #isPlaceBehind = true;

  constructor(connection: DriveConnection, choice: Choice, following: Following & { bell: Doorbell }) {
    this.#connection = connection;
    this.#choice = choice;
    this.#following = following;
  }

  async read(): Promise<void> {
    const { watch, clock } = this.#following;
    const reach = await this.#connection.reach();
    this.#first ??= await beginStart(reach, clock.now(), watch);
    this.#mirror ??= await Mirror.load(reach.drive, watch);
    if (await this.#mirror.catchUp()) this.#isPlaceBehind = true;
    if (!this.#isPlaceBehind) return;

    const files = filesBelow(reach.settings.folder, this.#mirror.items());
    this.#isPlaceBehind = false;
    if (this.#place) this.#place.update(files);
    else this.#place = await this.#watch(files, reach, this.#first);
  }

  async #watch(files: Files, reach: Reach, first: FirstListing): Promise<DrivePlace> {
    const { watch, health, clock, bell } = this.#following;
    const settings = { ...reach.settings, every: SCAN_MS };
    const place = new DrivePlace(files, reach, () => bell.ring());
    await listFirst(first, place, this.#choice.selection, watch);
    const report = (ofFiles: () => SourceStatus) => watch.report(() => joined(health.status(), ofFiles()));
    const source = { settings, place, ...this.#choice, clock, report };
    watch.spawn(first.awaitAnswer(clock).then(() => watchFiles(source, watch)));
    return place;
  }
}

/** A scan of the mirror is no catch-up: only a read of the drive is. */
function joined(ofDrive: SourceStatus, { files, concerns }: SourceStatus): SourceStatus {
  return { ...ofDrive, files, concerns: [...ofDrive.concerns, ...concerns] };
}
