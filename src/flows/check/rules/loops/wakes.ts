// MOVED
export * from "../../analysis/retriggering.ts";
