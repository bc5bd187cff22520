// MOVED
export * from "./output.ts";
