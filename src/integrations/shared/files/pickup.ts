import { createHash } from "node:crypto";
import pLimit, { type LimitFunction } from "p-limit";
import type { Snapshot } from "../../../core/file.ts";
import { earlierActorsHeader } from "../../../core/merged-edits.ts";
import { writeSize } from "../../../core/settings.ts";
import type { Endings } from "./endings.ts";
import { type FileEvent, fileEvent } from "./events.ts";
import { Content } from "./formats/content.ts";
import { formatOf, withHead } from "./formats/formats.ts";
import { continues, mayHaveGrown } from "./growth.ts";
import type { KnownFile } from "./known-files.ts";
import type { Entry } from "./place.ts";
import { type Checksum, type Finding, goesByContent, quietMs, settling, type Wait, waitAfter } from "./readiness.ts";
import type { Scene } from "./scene.ts";

/** Larger files have copiers of their own, so they keep no small one waiting. */
const SMALL_BYTES = 8 * 2 ** 20;
/** Many of these can be in memory at once. */
const TINY_BYTES = 64 * 2 ** 10;
const COPIERS = { small: 8, large: 2 };

/** What is remembered of a file between tries. */
export interface Tries {
  firstSeenAt: number;
  /** How long it has not changed. */
  unchangedMs(): number;
  /** The hash that the last read gave, for `readTwice`. */
  lastHash?: string;
  /** The stamp and the checksum that did not match, so that they are not compared again. */
  mismatch?: string;
  /** What the version with this stamp has shown, so that it is not read again. */
  finding?: Finding & { stamp: string };
  /** Whether it continues the known version with this event. */
  growth?: { eventId: string; continues: boolean };
}

/** Copies files that are ready, and commits their events. */
export class Pickup {
  readonly #scene: Scene;
  readonly #endings: Endings;
  readonly #tiny: LimitFunction;
  readonly #small = pLimit(COPIERS.small);
  readonly #large = pLimit(COPIERS.large);

  constructor(scene: Scene, endings: Endings) {
    this.#scene = scene;
    this.#endings = endings;
    this.#tiny = scene.place.atOnce ? pLimit(scene.place.atOnce) : this.#small;
  }

  /** How many small files wait for a copier. */
  get backlog(): number {
    return Math.max(this.#tiny.pendingCount, this.#small.pendingCount);
  }

  /** Gives what the file has to wait for after all, if anything. Rejects with a problem if it cannot be copied. */
  async take(entry: Entry, checksum: Checksum | undefined, tries: Tries): Promise<Wait | undefined> {
    const { settings, watch, known, place } = this.#scene;
    const old = known.at(entry.path);
    if (entry.fingerprint !== undefined && old?.passedOver?.fingerprint === entry.fingerprint) {
      await watch.commit([], [known.set({ ...old, id: entry.id, stamp: entry.stamp })]);
      return undefined;
    }
    if (entry.size > settings.maxSize) return this.#park(entry, tries);

    const earlierActors = await place.earlierActors?.(entry, old);
    const copy = await this.#copiersFor(entry.size)(() =>
      goesByContent(settings) ? this.#copyIfWhole(entry, tries) : this.#copyIfMatching(entry, checksum, tries),
    );
    if ("reason" in copy) return copy;
    const isConfirmed = !settings.readTwice || tries.lastHash === copy.hash;
    tries.lastHash = copy.hash;
    if (!isConfirmed) {
      await watch.dropSnapshot(copy);
      return settling(quietMs(settings), quietMs(settings));
    }

    await this.followRename(entry);
    const previous = known.at(entry.path);
    if (previous?.hash === copy.hash) {
      await watch.commit([], [known.set({ ...previous, ...knownAs(entry, copy, previous.eventId) })]);
      await watch.dropSnapshot(copy);
    } else {
      const event = fileEvent(entry, copy, previous);
      const headers = { ...event.headers, ...earlierActorsHeader(earlierActors) };
      await this.#commit(entry, { ...event, headers }, tries);
    }
    return undefined;
  }

  /** What a file is known to wait for from an earlier try, with no need to read it again. */
  knownWait({ stamp }: Entry, checksum: Checksum | undefined, tries: Tries): Wait | undefined {
    if (tries.mismatch === `${stamp}/${checksum?.hex}`) return MISMATCH;
    if (tries.finding?.stamp !== stamp) return undefined;
    return waitAfter(tries.finding, tries.unchangedMs(), this.#scene.settings);
  }

  /** Marks the known file if this version has more at its end. It does not wait until the writer is done. */
  async noteGrowth(entry: Entry, file: KnownFile, tries: Tries): Promise<void> {
    const { settings, known, place, watch, clock } = this.#scene;
    const { eventId } = file;
    if (tries.growth?.eventId === eventId || !mayHaveGrown(entry, file, settings)) return;
    tries.growth = { eventId, continues: await this.#copiersFor(file.size)(() => continues(entry, file, place)) };
    const latest = known.ofEvent(eventId);
    if (!tries.growth.continues || !latest || latest.grown) return;
    await watch.commit([], [known.set({ ...latest, grown: { takenSize: file.size, since: clock.now() } })]);
  }

  /** If this file is known under a name that it no longer has, moves what is known to the new one. */
  async followRename({ id, path }: Entry): Promise<void> {
    const { known, place, watch } = this.#scene;
    const file = known.withId(id);
    if (!file || file.path === path) return;
    // Under both names at once, it is a hard link.
    if ((await place.look(file.path))?.id === id || known.withId(id) !== file) return;
    // Renaming a file that has grown is how someone says that they have seen to it.
    await watch.commit([], [...known.forget(file), known.set({ ...file, path, grown: undefined })]);
  }

  #copiersFor(size: number): LimitFunction {
    if (size <= TINY_BYTES) return this.#tiny;
    return size <= SMALL_BYTES ? this.#small : this.#large;
  }

  async #copyIfMatching(entry: Entry, checksum: Checksum | undefined, tries: Tries): Promise<Snapshot | Wait> {
    const { place, watch } = this.#scene;
    watch.signal.throwIfAborted();
    const hash = checksum && createHash(checksum.algorithm);
    async function* content(): AsyncGenerator<Uint8Array> {
      for await (const chunk of place.read(entry)) {
        hash?.update(chunk);
        yield chunk;
      }
    }
    const snapshot = await watch.takeSnapshot(content(), entry.size);
    if (hash?.digest("hex") === checksum?.hex) return snapshot;
    tries.mismatch = `${entry.stamp}/${checksum?.hex}`;
    await watch.dropSnapshot(snapshot);
    return MISMATCH;
  }

  /** It is the copy that is examined: that holds exactly what would be delivered, and can be read at any position. */
  async #copyIfWhole(entry: Entry, tries: Tries): Promise<Snapshot | Wait> {
    const { place, watch } = this.#scene;
    watch.signal.throwIfAborted();
    const waitGiven = (finding: Finding) => {
      tries.finding = { stamp: entry.stamp, ...finding };
      return this.knownWait(entry, undefined, tries);
    };
    return withHead(place.read(entry), async (head, chunks) => {
      const format = formatOf(entry.path, head);
      if (!format) return waitGiven({ completeness: "unknown" }) ?? watch.takeSnapshot(chunks, entry.size);

      const snapshot = await watch.takeSnapshot(chunks, entry.size);
      let wait: Wait | undefined;
      try {
        const content = new Content(head, snapshot.size, (range) => {
          watch.signal.throwIfAborted();
          return watch.readSnapshot(snapshot, range);
        });
        wait = waitGiven({ completeness: await format.examine(content), format: format.name });
      } catch (error) {
        await watch.dropSnapshot(snapshot);
        throw error;
      }
      if (wait) await watch.dropSnapshot(snapshot);
      return wait ?? snapshot;
    });
  }

  /** A file that goes on growing past the limit is parked once. */
  async #park(entry: Entry, tries: Tries): Promise<undefined> {
    const { settings, known, watch } = this.#scene;
    const previous = known.at(entry.path);
    if (previous?.hash === null && !previous.passedOver && previous.id !== null && previous.id === entry.id) {
      await watch.commit([], [known.set(knownAs(entry, null, previous.eventId))]);
      return;
    }
    const defect =
      `${entry.path} has ${entry.size.toLocaleString("en")} bytes, and the source's maxSize is ${writeSize(settings.maxSize)}. ` +
      "It was left where it is, and is taken up once the limit allows.";
    await this.#commit(entry, { ...fileEvent(entry, null, previous), defect }, tries);
  }

  #commit(entry: Entry, event: FileEvent, { firstSeenAt, growth }: Tries): Promise<void> {
    const previous = this.#scene.known.at(entry.path);
    const grown = growth?.continues && growth.eventId === previous?.eventId ? previous.grown : undefined;
    const file = { grown, ...knownAs(entry, event.file.snapshot, event.fields.eventId) };
    return this.#endings.begin(event, file, firstSeenAt);
  }
}

const MISMATCH: Wait = { reason: "checksum", detail: "It does not match its checksum file." };

function knownAs({ path, id, stamp, size, modifiedAt }: Entry, snapshot: Snapshot | null, eventId: string): KnownFile {
  return { path, id, stamp, size, modifiedAt, hash: snapshot?.hash ?? null, eventId };
}
