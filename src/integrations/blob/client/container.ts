// MOVED
export * from "../client.ts";
