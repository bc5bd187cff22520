// MOVED
export * from "./snapshot-collector.ts";
