// MOVED
export * from "../analysis/guards.ts";
