// MOVED
export * from "./activity-recorder.ts";
