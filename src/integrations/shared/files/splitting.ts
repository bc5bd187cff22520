import type { IncomingEvent } from "../../../core/event.ts";
import type { EventFile } from "../../../core/file.ts";
import { Problem } from "../../../core/problem.ts";
import { Correction } from "./correction.ts";
import { earlierRowsOf } from "./earlier-rows.ts";
import { rowEvent, unsplitEvent } from "./events.ts";
import type { EarlierFile } from "./history.ts";
import { repeatsOf } from "./repeats.ts";
import { type Row, readRows } from "./rows/rows.ts";
import type { SplitSettings } from "./rows/settings.ts";
import type { Scene } from "./scene.ts";

const BATCH = { rows: 250, bytes: 4 * 2 ** 20 };
/** These would come again however often the file were read. */
const FOR_GOOD = new Set(["file-unsplittable", "snapshot-missing"]);

/** How far a file's splitting has come. It keeps its settings, so that a resumed one reads the rows the same way. */
export interface Split {
  file: EventFile;
  settings: SplitSettings;
  lastLine: number;
  likeness?: Likeness | undefined;
}

/** The earlier files whose rows this one has again, by their events. */
export interface Likeness {
  /** It corrects or continues the last of these, so the rows that they delivered are duplicates. */
  corrects: string[];
  /** The rows that these delivered are held. Each has its path. */
  repeats: Record<string, string>;
}

/** `hasGrown` says that the file is its last version with more at the end. */
export async function likenessOf(split: Split, hasGrown: boolean, scene: Scene): Promise<Likeness | undefined> {
  const { history, settings, watch, clock } = scene;
  const { path, snapshot } = split.file;
  const namesake = history.failedAt(path);
  const failed = namesake && (hasGrown || !(await wasOnlyHeld(namesake, scene))) ? namesake : undefined;
  try {
    const isCorrection =
      failed && (hasGrown || (await Correction.of(failed.eventIds, rowsOf(split, scene), watch)).isPlain);
    const corrects = isCorrection ? failed.eventIds : [];
    const suspects = settings.repeats ? [] : history.latelyAtOrEqual(path, snapshot?.hash, clock.now());
    if (failed) suspects.push(failed);
    for (const other of failed ? [] : history.failedAlike(path, snapshot?.size ?? 0)) {
      if ((await repeatsOf(other.eventIds, rowsOf(split, scene), watch)).areHalf) suspects.push(other);
    }

    const paths = new Map(suspects.flatMap((file) => file.eventIds.map((eventId) => [eventId, file.path] as const)));
    for (const eventId of corrects) paths.delete(eventId);
    const { twins } = await repeatsOf([...paths.keys()], rowsOf(split, scene), watch);
    const repeated = new Set(Array.from(twins.values(), ({ fileEventId }) => fileEventId));
    return { corrects, repeats: Object.fromEntries([...paths].filter(([eventId]) => repeated.has(eventId))) };
  } catch (error) {
    if (!isForGood(error)) throw error;
    return undefined;
  }
}

/** Such a file has nothing to fix. If it counted as failed, a row that is in each day's file would be held for ever. */
async function wasOnlyHeld({ eventIds }: EarlierFile, { watch }: Scene): Promise<boolean> {
  const rows = await earlierRowsOf(eventIds.at(-1) ?? "", watch);
  return rows.some(({ isHeld }) => isHeld) && !rows.some(({ hasFailed }) => hasFailed);
}

/** The events of the rows after `lastLine`, in batches of bounded size. */
export async function* batchesOf(
  eventId: string,
  split: Split,
  scene: Scene,
): AsyncGenerator<{ events: IncomingEvent[]; lastLine: number }> {
  const { file } = split;
  const { corrects = [], repeats = {} } = split.likeness ?? {};
  let { lastLine } = split;
  const byLine = new Map<number, IncomingEvent>();
  let bytes = 0;
  let correction: Correction | undefined;
  let unsplit: IncomingEvent[] = [];
  const events = async () => (await correction?.makeWayFor(byLine)) ?? [...byLine.values()];
  try {
    if (corrects.length > 0) correction = await Correction.of(corrects, rowsOf(split, scene), scene.watch);
    const { twins } = await repeatsOf(Object.keys(repeats), rowsOf(split, scene), scene.watch);
    for await (const row of rowsOf(split, scene)) {
      const { line } = row;
      if (line <= lastLine) continue;
      const event = rowEvent(eventId, file, row);
      const [firstId, twin] = [correction?.firstIdOf(line), twins.get(line)];
      if (firstId) event.fields.eventId = firstId;
      else if (twin) {
        const name = JSON.stringify(repeats[twin.fileEventId]);
        event.doubt = `Line ${line} came before in ${name}, and may have been delivered from there.`;
      }
      byLine.set(line, event);
      bytes += row.payload.bytes.length;
      lastLine = line;
      if (byLine.size < BATCH.rows && bytes < BATCH.bytes) continue;
      yield { events: await events(), lastLine };
      byLine.clear();
      bytes = 0;
    }
  } catch (error) {
    if (!isForGood(error)) throw error;
    unsplit = [unsplitEvent(eventId, file, error.message)];
  }
  const rest = [...(await events()), ...unsplit];
  if (rest.length > 0) yield { events: rest, lastLine };
}

async function* rowsOf({ file, settings }: Split, { watch }: Scene): AsyncGenerator<Row> {
  if (!file.snapshot) return;
  for await (const row of readRows(await watch.readSnapshot(file.snapshot), settings)) {
    watch.signal.throwIfAborted();
    yield row;
  }
}

function isForGood(error: unknown): error is Problem {
  return error instanceof Problem && FOR_GOOD.has(error.code);
}
