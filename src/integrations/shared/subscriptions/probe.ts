// MOVED
export * from "./subscribed.ts";
