import { readdirSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { query } from "../../test/support/postgres-server.mjs";
import { median } from "../report/statistics.mjs";
import { usageOf } from "../systems/usage.mjs";

const LEVELS = { memory: "MB of memory", handles: "handles", disk: "MB on disk" };
const ALLOWED_RISE = 0.1;
/** A folder source keeps this many deleted files open, to see if they grow. The soak takes long to get there. */
const MAX_FOLLOWED = 500;

/** The disk is the data folder, with the inbox and the snapshots, and the database without its write-ahead log. */
export async function readLevels(pid, { dataFolder, databaseUrl }) {
  const { residentMb, handles } = usageOf(pid);
  const bytes = bytesIn(dataFolder) + (databaseUrl ? await bytesOfDatabase(databaseUrl) : 0);
  return { memory: residentMb, handles: handles - followedFiles(pid), disk: bytes / 1e6 };
}

function followedFiles(pid) {
  const isFollowed = (handle) => {
    try {
      return /\/inbox\/.* \(deleted\)$/.test(readlinkSync(`/proc/${pid}/fd/${handle}`));
    } catch {
      // The file descriptor has been closed since it was listed.
      return false;
    }
  };
  return Math.min(readdirSync(`/proc/${pid}/fd`).filter(isFollowed).length, MAX_FOLLOWED);
}

function bytesIn(folder) {
  const sizeOf = (path) => statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(folder, { recursive: true }).reduce((sum, path) => sum + sizeOf(path), 0);
}

async function bytesOfDatabase(url) {
  const [{ bytes }] = await query(url, "select pg_database_size(current_database()) as bytes");
  return Number(bytes);
}

export function describeLevels(reading) {
  return Object.entries(LEVELS)
    .map(([level, unit]) => `${Math.round(reading[level])} ${unit}`)
    .join(", ");
}

/** Compares the last two quarters of the run by their medians, as sweeps and garbage collection make a sawtooth. */
export function trendOf(readings) {
  const [third, last] = [2, 3].map((quarter) => {
    const own = readings.filter(({ progress }) => Math.floor(progress * 4) === quarter);
    return Object.fromEntries(Object.keys(LEVELS).map((level) => [level, median(own.map((one) => one[level]))]));
  });
  return {
    summary: `Third quarter: ${describeLevels(third)}.\nLast quarter: ${describeLevels(last)}.`,
    faults: Object.keys(LEVELS)
      .filter((level) => !(last[level] <= third[level] * (1 + ALLOWED_RISE)))
      .map((level) => `${level}: not seen to stay within ${ALLOWED_RISE * 100}% of the third quarter`),
  };
}
