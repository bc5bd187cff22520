// MOVED
export * from "./gates.ts";
