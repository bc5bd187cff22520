// MOVED
export * from "../wiring/routes.ts";
