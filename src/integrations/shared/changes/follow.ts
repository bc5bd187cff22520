import { type Clock, sleep } from "../../../core/clock.ts";
import { Doorbell } from "../../../core/doorbell.ts";
import type { Watch } from "../../../core/watch.ts";
import type { FirstListing } from "../first-listing.ts";
import type { Health } from "../health.ts";
import { catchUp } from "./catch-up.ts";
import type { Feed } from "./feed.ts";
import type { ChangeSettings } from "./settings.ts";
import { Tracker } from "./tracker.ts";

/** However many notices come, reads are this far apart. */
const SHORTEST_GAP_MS = 1_000;
const FIRST_BACKOFF_MS = 5_000;
const LONGEST_BACKOFF_MS = 300_000;

export interface Following {
  watch: Watch;
  health: Health;
  clock: Clock;
  /** A ring wakes a read. */
  bell?: Doorbell | undefined;
  /** Nothing is read while it waits for an answer. */
  firstListing?: FirstListing;
}

/** One turn at making events of a feed's changes. */
export async function followFeed(feed: Feed, settings: ChangeSettings, following: Following): Promise<void> {
  const tracker = await Tracker.load(feed, following.watch, settings, following.clock.now());
  const { firstListing } = tracker;
  await keepReading(() => catchUp(feed, tracker, settings.deletes), settings.every, { ...following, firstListing });
}

/** Reads at once, then on each ring and by the timer, so that a notice which is lost costs only time. */
export async function keepReading(read: () => Promise<void>, everyMs: number, following: Following): Promise<void> {
  const { watch, health, clock, firstListing, bell = new Doorbell() } = following;
  watch.signal.addEventListener("abort", () => bell.ring());
  for (let failures = 0; !watch.signal.aborted; ) {
    await firstListing?.awaitAnswer(clock);
    const hasRead = await health.attempt("read", "It cannot read its changes.", read);
    if (firstListing?.isWaiting) continue;
    if (hasRead) health.caughtUpAt = clock.now();
    failures = hasRead ? 0 : failures + 1;

    const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS);
    const waitMs = hasRead ? everyMs : Math.min(backoffMs, everyMs);
    const restedAt = clock.elapsed() + SHORTEST_GAP_MS;
    const hasRung = await bell.sleep(clock, waitMs);
    if (hasRung && clock.elapsed() < restedAt) await sleep(clock, restedAt - clock.elapsed(), watch.signal);
  }
}
