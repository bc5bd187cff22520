// MOVED
export * from "./feed.ts";
