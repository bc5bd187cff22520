// MOVED
export * from "../explain-route.ts";
