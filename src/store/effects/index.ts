// MOVED
export * from "../effects.ts";
