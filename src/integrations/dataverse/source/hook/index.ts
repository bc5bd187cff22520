// MOVED
export * from "../../webhook.ts";
