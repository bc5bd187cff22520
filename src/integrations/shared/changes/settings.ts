import { z } from "zod";
import { duration } from "../../../core/settings.ts";
import { askingStartKey, type Start, startKey } from "../first-listing.ts";

export interface ChangeSettings {
  every: number;
  start?: Start;
  deletes: boolean;
  /** False if only an item's arrival is news, and not its later changes. */
  updates?: boolean;
}

/** The keys of every source that follows a feed. */
export function changeKeys(defaults: Omit<ChangeSettings, "every"> & { every: string }) {
  return {
    every: duration.prefault(defaults.every).describe("How long to wait between reads, unless a notice comes."),
    start: defaults.start ? startKey.default(defaults.start) : askingStartKey,
    deletes: z.boolean().default(defaults.deletes).describe("Whether an item that is gone becomes an event."),
  };
}
