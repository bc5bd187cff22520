import { Problem } from "../../../core/problem.ts";
import type { Note } from "../../../core/watch.ts";
import type { Departures } from "./departures.ts";
import type { Disposal } from "./place.ts";
import type { Wait } from "./readiness.ts";
import type { Scene } from "./scene.ts";
import { sidecarOf } from "./selection.ts";
import type { FileSettings } from "./settings.ts";

/** Committed before anything is touched, so that the next turn can finish it. It lasts until the file is counted. */
interface Intent {
  eventId: string;
  original: Disposal;
  sidecars: Disposal[];
  isCarriedOut?: boolean;
}

/** That the original was moved or deleted, or why not. */
export type Disposed = "disposed" | "replaced" | "not-copied" | "grown";

const INTENT = "disposal";
const RETRY_MS = 5_000;
const CHANGED: Wait = {
  reason: "disposal",
  detail: "It was changed or renamed after it was copied, and is looked at again before it is moved or deleted.",
};

/** Moves or deletes originals, each only if it is still the version that was processed. */
export class Disposer {
  readonly #scene: Scene;
  readonly #departures: Departures;
  /** By event. */
  readonly #intents = new Map<string, Intent>();

  constructor(scene: Scene, departures: Departures) {
    this.#scene = scene;
    this.#departures = departures;
  }

  /** Before the first scan, which would take a file that is half moved for one that someone has deleted. */
  async recover(): Promise<void> {
    for await (const intent of this.#scene.watch.notes<Intent>(INTENT)) this.#intents.set(intent.eventId, intent);
    for (const intent of this.#intents.values()) await this.#carryOut(intent, true).catch(asWait);
  }

  isLeaving(eventId: string): boolean {
    return this.#intents.has(eventId);
  }

  /** Gives what it has to wait for, if it must be asked again. */
  dispose(eventId: string, action: Exclude<FileSettings["onDone"], "leave">): Promise<Wait | Disposed> {
    const begun = this.#intents.get(eventId);
    return (begun ? this.#carryOut(begun, true) : this.#begin(eventId, action)).catch(asWait);
  }

  /** Gives the notes to commit with the file's ending. */
  forget(eventId: string): Note[] {
    return this.#intents.delete(eventId) ? [{ kind: INTENT, key: eventId, value: null }] : [];
  }

  async #begin(eventId: string, action: Exclude<FileSettings["onDone"], "leave">): Promise<Wait | Disposed> {
    const { known, place, watch, settings } = this.#scene;
    const file = known.ofEvent(eventId);
    if (!file) return "replaced";
    if (file.hash === null) return "not-copied";
    if (file.grown) return "grown";
    const entry = await place.look(file.path);
    if (entry?.stamp !== file.stamp) return { ...CHANGED, forMs: 1_000 };

    const how = { moveTo: action === "delete" ? undefined : action.moveTo, token: eventId };
    const sidecars: Disposal[] = [];
    for (const [index, template] of [settings.marker, settings.checksum].entries()) {
      const sidecar = template && (await place.look(sidecarOf(file.path, template)));
      if (sidecar) sidecars.push({ ...how, entry: sidecar, token: eventId + index });
    }
    const intent = { eventId, original: { ...how, entry }, sidecars };
    await watch.commit([], [this.#note(intent)]);
    return this.#carryOut(intent, false);
  }

  async #carryOut(intent: Intent, isLaterTry: boolean): Promise<Wait | "disposed"> {
    const { known, place, watch } = this.#scene;
    const { eventId, original, isCarriedOut } = intent;
    if (isCarriedOut) return "disposed";
    let trail = place.trail?.(original);
    try {
      if (!isLaterTry) await trail?.pickUp();
      if (!(await this.#remove(intent, isLaterTry))) {
        await watch.commit([], this.forget(eventId));
        return CHANGED;
      }
      const file = known.ofEvent(eventId);
      const notes = [this.#note({ ...intent, isCarriedOut: true }), ...(file ? known.forget(file) : [])];
      if (file && trail) {
        notes.push(...this.#departures.add(file, original, trail));
        trail = undefined;
      }
      await watch.commit([], notes);
      return "disposed";
    } finally {
      trail?.close();
    }
  }

  /** Says whether the original is gone. On a later try, that is taken to be the earlier try's doing. */
  async #remove({ original, sidecars }: Intent, isLaterTry: boolean): Promise<boolean> {
    const { place } = this.#scene;
    const result = await place.dispose(original);
    const isGone = result === "disposed" || (isLaterTry && (result === "absent" || (await this.#isReplaced(original))));
    if (isGone) for (const sidecar of sidecars) await place.dispose(sidecar);
    return isGone;
  }

  async #isReplaced({ entry }: Disposal): Promise<boolean> {
    return (await this.#scene.place.look(entry.path))?.id !== entry.id;
  }

  #note(intent: Intent): Note {
    this.#intents.set(intent.eventId, intent);
    return { kind: INTENT, key: intent.eventId, value: intent };
  }
}

function asWait(error: unknown): Wait {
  if (!(error instanceof Problem && error.code === "file-unusable")) throw error;
  return { reason: "disposal", detail: error.message, forMs: RETRY_MS };
}
