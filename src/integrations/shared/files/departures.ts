import { sleep } from "../../../core/clock.ts";
import type { Note } from "../../../core/watch.ts";
import type { KnownFile } from "./known-files.ts";
import type { Disposal, Trail } from "./place.ts";
import type { Scene } from "./scene.ts";

interface Departure {
  file: KnownFile;
  disposal: Disposal;
  at: number;
}

const DEPARTURE = "departure";
const LOOK_EVERY_MS = 5_000;
const WATCHED_MS = 3_600_000;
const MOST_WATCHED = 500;

/** Watches the files that were last moved or deleted, since a writer that has one open can still add to it. */
export class Departures {
  readonly #scene: Scene;
  /** By event, oldest first. */
  readonly #watched = new Map<string, Departure & { trail: Trail }>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  async load(): Promise<void> {
    const { watch, place } = this.#scene;
    for await (const departure of watch.notes<Departure>(DEPARTURE)) {
      const trail = place.trail?.(departure.disposal);
      if (trail) this.#watched.set(departure.file.eventId, { ...departure, trail });
      this.#show(departure);
    }
  }

  /** Gives the notes to commit. */
  add(file: KnownFile, disposal: Disposal, trail: Trail): Note[] {
    const departure = { file, disposal, at: this.#scene.clock.now() };
    this.#watched.set(file.eventId, { ...departure, trail });
    if (this.#scene.watch.signal.aborted) trail.close();
    const oldest = this.#watched.size > MOST_WATCHED && [...this.#watched.values()].find((one) => !one.file.grown);
    return [noteOf(departure), ...(oldest ? [this.#drop(oldest)] : [])];
  }

  async run(): Promise<void> {
    const { watch, clock } = this.#scene;
    try {
      while (!watch.signal.aborted) {
        const notes: Note[] = [];
        for (const departure of [...this.#watched.values()]) notes.push(...(await this.#look(departure)));
        if (notes.length > 0) await watch.commit([], notes);
        await sleep(clock, LOOK_EVERY_MS, watch.signal);
      }
    } finally {
      for (const { trail } of this.#watched.values()) trail.close();
    }
  }

  async #look(departure: Departure & { trail: Trail }): Promise<Note[]> {
    const { known, clock, history } = this.#scene;
    const { file, disposal, trail, at } = departure;
    const found = await trail.lookForGrowth();
    if (!this.#watched.has(file.eventId)) return [];
    const isOver = clock.now() - at > WATCHED_MS;
    const isMoved = disposal.moveTo !== undefined;
    if (file.grown) return (isMoved ? !found : isOver) ? [this.#drop(departure)] : [];
    if (!found) return isOver ? [this.#drop(departure)] : [];

    departure.file = { ...file, grown: { takenSize: file.size, since: clock.now() } };
    this.#show(departure);
    // One that was deleted is back, and is from now on like any file that has grown where it lies.
    const restored = isMoved ? [] : [known.set({ ...departure.file, path: found.path, id: found.id })];
    return [noteOf(departure), ...restored, ...history.remember(file)];
  }

  #show({ file: { eventId, path, grown }, disposal: { moveTo } }: Departure): void {
    if (grown && moveTo !== undefined)
      this.#scene.board.grownAfterMove.set(eventId, { ...grown, path, movedTo: moveTo });
  }

  #drop({ file: { eventId }, trail }: Departure & { trail: Trail }): Note {
    trail.close();
    this.#watched.delete(eventId);
    this.#scene.board.grownAfterMove.delete(eventId);
    return { kind: DEPARTURE, key: eventId, value: null };
  }
}

function noteOf({ file, disposal, at }: Departure): Note {
  return { kind: DEPARTURE, key: file.eventId, value: { file, disposal, at } };
}
