// MOVED
export * from "./dead-letters/reprocess-planner.ts";
