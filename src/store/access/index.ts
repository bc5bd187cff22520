// MOVED
export * from "../access.ts";
