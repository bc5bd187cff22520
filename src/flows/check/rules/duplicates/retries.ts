// MOVED
export * from "../retries.ts";
