// MOVED
export * from "./run-inbox.ts";
