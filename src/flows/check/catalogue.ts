// MOVED
export * from "../../runtime/check.ts";
