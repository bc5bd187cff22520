// MOVED
export * from "./flow.ts";
