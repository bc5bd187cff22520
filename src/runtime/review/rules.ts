// MOVED
export * from "../review-rules.ts";
