// MOVED
export * from "./dead-letters/decisions.ts";
