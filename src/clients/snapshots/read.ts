// MOVED
export * from "../snapshots.ts";
