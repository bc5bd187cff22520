// MOVED
export * from "../drill.ts";
