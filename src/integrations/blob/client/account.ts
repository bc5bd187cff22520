// MOVED
export * from "../settings.ts";
