// MOVED
export * from "../yaml/file.ts";
