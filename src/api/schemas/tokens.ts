// MOVED
export * from "../endpoints/tokens.ts";
