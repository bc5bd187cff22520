// MOVED
export * from "./headers.ts";
