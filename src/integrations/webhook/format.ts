// MOVED
export * from "./hook.ts";
