// MOVED
export * from "./rule.ts";
