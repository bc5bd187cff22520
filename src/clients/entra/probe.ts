// MOVED
export * from "./tokens.ts";
