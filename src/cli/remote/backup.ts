// MOVED
export * from "../commands/backup.ts";
