// MOVED
export * from "../keys.ts";
