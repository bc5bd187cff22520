// MOVED
export * from "./route-concerns.ts";
