// MOVED
export * from "../endpoints/sources.ts";
