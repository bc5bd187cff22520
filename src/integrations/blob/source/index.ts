// MOVED
export * from "../source.ts";
