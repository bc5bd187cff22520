// MOVED
export * from "../probe.ts";
