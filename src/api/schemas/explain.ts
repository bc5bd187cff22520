// MOVED
export * from "../endpoints/explain.ts";
