// MOVED
export * from "./session-routes.ts";
