// MOVED
export * from "./operation.ts";
