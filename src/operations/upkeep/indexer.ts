// MOVED
export * from "./search-indexer.ts";
