// MOVED
export * from "./static-text.ts";
