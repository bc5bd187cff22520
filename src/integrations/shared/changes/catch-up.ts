// MOVED
export * from "./follow.ts";
