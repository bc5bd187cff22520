// MOVED
export * from "./filter.ts";
