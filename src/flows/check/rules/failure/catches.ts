// MOVED
export * from "../../analysis/catches.ts";
