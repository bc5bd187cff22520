// MOVED
export * from "./step-settings.ts";
