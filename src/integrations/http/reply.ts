// MOVED
export * from "./classify.ts";
