// MOVED
export * from "../../analysis/keys.ts";
