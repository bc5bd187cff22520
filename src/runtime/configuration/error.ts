// MOVED
export * from "../yaml/errors.ts";
