// MOVED
export * from "../backup.ts";
