// MOVED
export * from "./calls.ts";
