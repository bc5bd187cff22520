// MOVED
export * from "./versions.ts";
