// MOVED
export * from "./addresses.ts";
