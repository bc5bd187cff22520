// MOVED
export * from "./requests.ts";
