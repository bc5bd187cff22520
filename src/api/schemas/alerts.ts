// MOVED
export * from "../endpoints/alerts.ts";
