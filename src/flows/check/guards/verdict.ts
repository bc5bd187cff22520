// MOVED
export * from "../analysis/guard-verdict.ts";
