// MOVED
export * from "./dataverse.ts";
