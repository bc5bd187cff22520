// MOVED
export * from "../api/endpoints/health.ts";
