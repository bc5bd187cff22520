// MOVED
export * from "./compile.ts";
