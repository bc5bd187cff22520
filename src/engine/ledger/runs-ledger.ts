// MOVED
export * from "../ledger.ts";
