// MOVED
export * from "./templates.ts";
