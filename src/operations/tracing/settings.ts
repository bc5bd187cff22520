// MOVED
export * from "./tracing.ts";
