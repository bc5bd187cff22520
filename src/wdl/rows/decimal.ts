// MOVED
export * from "../decimal.ts";
