// MOVED
export * from "../endpoints/trace.ts";
