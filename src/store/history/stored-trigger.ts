// MOVED
export * from "./events.ts";
