// MOVED
export * from "../target.ts";
