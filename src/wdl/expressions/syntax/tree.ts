// MOVED
export * from "../parser.ts";
