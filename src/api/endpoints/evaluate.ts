// MOVED
export * from "./explain.ts";
