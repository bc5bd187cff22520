// MOVED
export * from "../endpoints/overview-schemas.ts";
