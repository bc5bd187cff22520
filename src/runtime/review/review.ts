// MOVED
export * from "../review.ts";
