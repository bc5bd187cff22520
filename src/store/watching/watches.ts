// MOVED
export * from "./sources.ts";
