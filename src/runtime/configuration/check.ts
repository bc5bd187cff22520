// MOVED
export * from "../yaml/settings.ts";
