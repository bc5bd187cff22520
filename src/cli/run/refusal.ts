// MOVED
export * from "../reports.ts";
