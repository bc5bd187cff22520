import pLimit from "p-limit";
import { type Clock, sleep } from "../../../core/clock.ts";
import type { Watch } from "../../../core/watch.ts";
import { Board } from "./board.ts";
import { Departures } from "./departures.ts";
import { Disposer } from "./disposer.ts";
import { Endings } from "./endings.ts";
import { Follower, type FollowerParts } from "./follower.ts";
import { History } from "./history.ts";
import { KnownFiles } from "./known-files.ts";
import { Pickup } from "./pickup.ts";
import type { Place } from "./place.ts";
import { type Followers, Scanner } from "./scanner.ts";
import type { Scene } from "./scene.ts";
import type { Selection } from "./selection.ts";
import type { FileSettings } from "./settings.ts";

const LOOKS_AT_ONCE = 16;
/** A scan waits while this many looks or copies do, which bounds the memory that a first scan of a large place takes. */
const MOST_WAITING = 500;
/** It also waits while this many files settle. Those that may take 30 seconds must be many, or few would pass. */
const MOST_SETTLING = { briefly: 2_000, long: 15_000 };

export interface FileSource {
  settings: FileSettings;
  place: Place;
  selection: Selection;
  clock: Clock;
  isAnothers: Scene["isAnothers"];
  /** Takes the files' status in place of the watch, for a source that has more to tell. */
  report?: Watch["report"];
}

/** One turn at making events of a place's files. A hint is a path that may have changed. */
export async function watchFiles({ selection, ...source }: FileSource, watch: Watch): Promise<void> {
  const { settings, place, clock, isAnothers, report = (status) => watch.report(status) } = source;
  // Before the notes are loaded, so that a place which is out of reach costs little each time that it is tried.
  await place.identity();
  const known = await KnownFiles.load(watch);
  const board = await Board.load({ watch, clock, settings, known });
  const history = await History.load(watch, settings.split !== undefined);
  const scene: Scene = { settings, place, clock, watch, known, board, history, isAnothers, report };
  const departures = new Departures(scene);
  const disposer = new Disposer(scene, departures);
  const endings = new Endings(scene, disposer, () => scanner.hurry());
  await departures.load();
  await disposer.recover();
  const splits = await endings.load();

  const looking = pLimit(place.atOnce ?? LOOKS_AT_ONCE);
  const following = new Map<string, Follower>();
  const isFull = () =>
    looking.pendingCount + parts.pickup.backlog > MOST_WAITING ||
    parts.settling.briefly.size > MOST_SETTLING.briefly ||
    parts.settling.long.size > MOST_SETTLING.long;
  const followers: Followers = {
    follow(path, listed) {
      if (following.has(path) || watch.signal.aborted) return;
      const follower = new Follower(path, parts, listed);
      following.set(path, follower);
      watch.spawn(follower.run().finally(() => following.delete(path)));
    },
    has: (path) => following.has(path),
    async room() {
      while (isFull() && !watch.signal.aborted) await sleep(clock, 10, watch.signal);
    },
    haveLooked: () => parts.unlooked.size === 0,
  };
  const scanner = new Scanner(scene, selection, followers);
  const parts: FollowerParts = {
    ...scene,
    pickup: new Pickup(scene, endings),
    disposer,
    scanner,
    looking,
    unlooked: new Set(),
    settling: { briefly: new Set(), long: new Set() },
  };

  function notice(path: string | null): void {
    scanner.notice(path);
    if (path === null) return;
    if (following.has(path)) following.get(path)?.ring();
    // A scan finds the file as well, and can wait for room.
    else if (isFull()) scanner.hurry();
    else if (selection.takes(path)) followers.follow(path);
  }
  watch.signal.addEventListener("abort", () => {
    for (const follower of following.values()) follower.stop();
  });
  watch.onHint(notice);
  place.notify?.(notice, watch.signal);

  for (const split of splits) watch.spawn(split());
  watch.spawn(endings.run());
  watch.spawn(board.run());
  if (place.trail) watch.spawn(departures.run());
  await scanner.run();
}
