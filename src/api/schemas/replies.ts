// MOVED
export * from "./responses.ts";
