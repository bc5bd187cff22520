// MOVED
export * from "./result.ts";
