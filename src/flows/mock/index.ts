// MOVED
export * from "./mock.ts";
