// MOVED
export * from "../../analysis/writes.ts";
