// MOVED
export * from "./columns.ts";
