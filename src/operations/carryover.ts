// MOVED
export * from "./periodic-task.ts";
