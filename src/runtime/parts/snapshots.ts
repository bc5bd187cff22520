// MOVED
export * from "../wiring/snapshots.ts";
