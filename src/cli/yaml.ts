// MOVED
export * from "../runtime/run/mock-file.ts";
