// MOVED
export * from "../yaml/messages.ts";
