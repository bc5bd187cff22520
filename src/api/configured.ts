// MOVED
export * from "./app.ts";
