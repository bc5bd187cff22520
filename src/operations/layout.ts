// MOVED
export * from "./stats.ts";
