// MOVED
export * from "./child-flows.ts";
