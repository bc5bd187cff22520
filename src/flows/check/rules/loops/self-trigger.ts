// MOVED
export * from "../self-trigger.ts";
