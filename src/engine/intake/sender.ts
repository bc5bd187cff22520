// MOVED
export * from "./api-sources.ts";
