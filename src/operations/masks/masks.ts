// MOVED
export * from "../masks.ts";
