// MOVED
export * from "./defects.ts";
