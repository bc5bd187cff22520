// MOVED
export * from "./upkeep/removed-routes.ts";
