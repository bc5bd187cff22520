// MOVED
export * from "../../cli/files.ts";
