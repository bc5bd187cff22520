// MOVED
export * from "./folder-setting.ts";
