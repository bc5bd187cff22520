// MOVED
export * from "../retention.ts";
