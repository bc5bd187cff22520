// MOVED
export * from "../graph.ts";
