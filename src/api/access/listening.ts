// MOVED
export * from "../listeners.ts";
