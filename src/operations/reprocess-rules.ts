// MOVED
export * from "./dead-letters/reprocess-rules.ts";
