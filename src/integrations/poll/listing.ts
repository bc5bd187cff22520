// MOVED
export * from "./list.ts";
