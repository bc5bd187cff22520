// MOVED
export * from "../../messages.ts";
