// MOVED
export * from "./upkeep.ts";
