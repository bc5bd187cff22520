// MOVED
export * from "./world.ts";
