// MOVED
export * from "../rows/dataverse.ts";
