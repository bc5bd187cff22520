import pLimit from "p-limit";
import { Doorbell } from "../../../core/doorbell.ts";
import type { IncomingEvent } from "../../../core/event.ts";
import { type EndedNote, FILE_NOTES, type FileEnding, type Note, type Results } from "../../../core/watch.ts";
import { commitNotes, inBatches } from "../notes.ts";
import type { Disposer } from "./disposer.ts";
import type { FileEvent } from "./events.ts";
import type { KnownFile } from "./known-files.ts";
import { actionFor, endingOf, mustKeep } from "./outcome.ts";
import type { Wait } from "./readiness.ts";
import type { Scene } from "./scene.ts";
import { batchesOf, likenessOf, type Split } from "./splitting.ts";

/** A file from its commit until all its routes have ended and its original is dealt with. */
interface Work extends Results {
  eventId: string;
  path: string;
  firstSeenAt: number;
  /** Its commits whose events have not all ended: one, and one more for each batch of rows. */
  parts: number;
  /** The snapshot's. A file that was not copied has none. */
  snapshotId?: string | undefined;
  /** What the history is to know of it, if it is split. */
  rows?: Pick<KnownFile, "size" | "corrects"> | undefined;
  split?: Split | undefined;
}

interface Part {
  eventId: string;
  key: string;
}

const WORK = FILE_NOTES.work;
const PART = "part";
const LOOK_EVERY_MS = 250;
const IDLE_MS = 3_600_000;
const WITHHELD = "The file is split, and its rows are the events.";

/** Follows each file that was taken to its end. */
export class Endings {
  readonly #scene: Scene;
  readonly #disposer: Disposer;
  readonly #works = new Map<string, Work>();
  /** Those whose events have all ended, with the time before which their original is not tried again. */
  readonly #ended = new Map<Work, number>();
  /** By their content's hash, the files whose rows are being stored. */
  readonly #beginning = new Map<string, Promise<void>>();
  readonly #doorbell = new Doorbell();
  readonly #splitters = pLimit(4);
  readonly #disposers = pLimit(32);

  readonly #onKept: () => void;

  /** `onKept` is called when a file that was to be deleted is not. */
  constructor(scene: Scene, disposer: Disposer, onKept: () => void) {
    this.#onKept = onKept;
    this.#scene = scene;
    this.#disposer = disposer;
    scene.watch.signal.addEventListener("abort", () => this.#doorbell.ring());
  }

  /** Takes up what an earlier turn left. Gives the splits that are to go on. */
  async load(): Promise<(() => Promise<void>)[]> {
    for await (const work of this.#scene.watch.notes<Work>(WORK)) {
      this.#works.set(work.eventId, work);
      this.#checkEnded(work);
    }
    return [...this.#works.values()].filter(({ split }) => split).map((work) => () => this.#split(work));
  }

  /** Commits a file's event with the note that knows it, and then its rows, if it is to be split. */
  begin(event: FileEvent, taken: KnownFile, firstSeenAt: number): Promise<void> {
    const { hash } = taken;
    const begin = () => this.#begin(event, taken, firstSeenAt);
    if (!this.#scene.settings.split || hash === null) return begin();
    // A copy can be compared with its original only once all the rows of that are stored.
    const begun = (this.#beginning.get(hash) ?? Promise.resolve()).then(begin);
    this.#beginning.set(hash, begun);
    return begun.finally(() => this.#beginning.get(hash) === begun && this.#beginning.delete(hash));
  }

  async #begin(event: FileEvent, taken: KnownFile, firstSeenAt: number): Promise<void> {
    const { settings, board, known, history, watch, clock } = this.#scene;
    const { file, fields } = event;
    const { eventId } = fields;
    const work: Work = {
      hasFailed: false,
      isReceived: false,
      isInDeadLetter: false,
      eventId,
      path: file.path,
      firstSeenAt,
      parts: 0,
      snapshotId: file.snapshot?.id,
    };
    if (settings.split && file.snapshot) {
      await commitNotes(watch, this.#rememberPrevious(taken));
      work.split = { file, settings: settings.split, lastLine: 0 };
      const likeness = await likenessOf(work.split, taken.grown !== undefined, this.#scene);
      work.split.likeness = likeness;
      work.rows = { size: taken.size, corrects: likeness && [...Object.keys(likeness.repeats), ...likeness.corrects] };
    }
    const record = work.split ? { ...event, withheld: WITHHELD, fields: { ...fields, correlationId: eventId } } : event;
    this.#works.set(eventId, work);
    const stored = work.rows ? { ...taken, corrects: work.rows.corrects } : taken;
    const notes = [known.set(stored), board.count("taken"), ...history.rememberContent(stored, clock.now())];
    await this.#commitPart(work, eventId, [record], notes);
    watch.fileReached("taken", clock.now() - firstSeenAt);
    await this.#split(work);
  }

  async run(): Promise<void> {
    const { watch, clock } = this.#scene;
    while (!watch.signal.aborted) {
      if (this.#works.size > this.#ended.size) {
        for await (const parts of inBatches(watch.ended<Part>(PART))) {
          // Side by side, so that a file which is left where it is ends in the same commit as its last part.
          await settleAll([
            watch.commit(
              [],
              parts.flatMap((part) => this.#endPart(part)),
            ),
            this.#finishDue(),
          ]);
        }
      }
      await this.#finishDue();
      await this.#doorbell.sleep(clock, this.#works.size > 0 ? LOOK_EVERY_MS : IDLE_MS);
    }
  }

  /** A version that continues another, or replaces it while its rows are under way, repeats those rows. */
  #rememberPrevious({ path, grown }: KnownFile): Note[] {
    const { known, history } = this.#scene;
    const previous = known.at(path);
    return previous && (grown || this.#works.has(previous.eventId)) ? history.remember(previous) : [];
  }

  async #commitPart(work: Work, key: string, events: IncomingEvent[], notes: Note[] = []): Promise<void> {
    const part: Part = { eventId: work.eventId, key };
    work.parts++;
    if (this.#works.size === 1 && work.parts === 1) this.#doorbell.ring();
    await this.#scene.watch.commit(events, [
      ...notes,
      noteOf(work),
      { kind: PART, key, value: part, awaitsEvents: true },
    ]);
  }

  async #split(work: Work): Promise<void> {
    const { watch, board } = this.#scene;
    const { eventId, path, split } = work;
    if (!split) return;
    await this.#splitters(async () => {
      for await (const { events, lastLine } of batchesOf(eventId, split, this.#scene)) {
        work.split = { ...split, lastLine };
        const detail = `It is being split, and line ${lastLine} is reached.`;
        board.show(path, { reason: "splitting", detail }, eventId);
        await this.#commitPart(work, `${eventId}:${lastLine}:${events.at(-1)?.fields.type}`, events);
      }
    });
    work.split = undefined;
    board.hide(path, eventId);
    await watch.commit([], [noteOf(work)]);
    this.#checkEnded(work);
  }

  /** Gives the notes to commit. */
  #endPart({ value: part, results }: EndedNote<Part>): Note[] {
    const work = this.#works.get(part.eventId);
    if (!work) return [];
    work.parts--;
    work.hasFailed ||= results.hasFailed;
    work.isReceived ||= results.isReceived;
    work.isInDeadLetter ||= results.isInDeadLetter;
    this.#checkEnded(work);
    return [{ kind: PART, key: part.key, value: null }, noteOf(work)];
  }

  #finishDue(): Promise<void> {
    const now = this.#scene.clock.elapsed();
    const due = [...this.#ended].filter(([, notBefore]) => notBefore <= now);
    return settleAll(due.map(([work]) => this.#finish(work)));
  }

  #checkEnded(work: Work): void {
    if (work.parts === 0 && !work.split) this.#ended.set(work, 0);
  }

  async #finish(work: Work): Promise<void> {
    const { board, watch, clock } = this.#scene;
    const { eventId, path, firstSeenAt, snapshotId } = work;
    const ending = await this.#dispose(work);
    if ("reason" in ending) {
      board.show(path, ending, eventId);
      this.#ended.set(work, clock.elapsed() + (ending.forMs ?? 0));
      return;
    }
    board.hide(path, eventId);
    this.#ended.delete(work);
    this.#works.delete(eventId);
    // The list of files and the counts are written together, so they cannot disagree.
    await watch.commit(
      [],
      [
        { kind: WORK, key: eventId, value: null },
        { kind: FILE_NOTES.ending, key: snapshotId ?? eventId, value: ending },
        board.count(ending.state),
        ...this.#disposer.forget(eventId),
        ...this.#updateHistory(work),
      ],
    );
    watch.fileReached("ended", clock.now() - firstSeenAt);
  }

  async #dispose(work: Work): Promise<FileEnding | Wait> {
    const { settings, known, watch } = this.#scene;
    const action = actionFor(work, settings);
    if (action === "leave") return endingOf(work, action, "disposed");
    const file = known.ofEvent(work.eventId);
    if (file?.hash && mustKeep(action, work) && !this.#disposer.isLeaving(work.eventId)) {
      if (known.at(file.path) === file) await watch.commit([], [known.set({ ...file, isUnreceived: true })]);
      this.#onKept();
      return endingOf(work, action, "kept");
    }
    const disposed = await this.#disposers(() => {
      watch.signal.throwIfAborted();
      return this.#disposer.dispose(work.eventId, action);
    });
    return typeof disposed === "object" ? disposed : endingOf(work, action, disposed);
  }

  #updateHistory({ eventId, path, rows, hasFailed }: Work): Note[] {
    const { history } = this.#scene;
    if (!rows) return [];
    return hasFailed
      ? history.remember({ ...rows, path, eventId })
      : history.forget([...(rows.corrects ?? []), eventId]);
  }
}

function noteOf(work: Work): Note {
  return { kind: WORK, key: work.eventId, value: { ...work } };
}

/** Unlike `Promise.all`, it leaves nothing running when it rejects. */
async function settleAll(tasks: Promise<void>[]): Promise<void> {
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
}
