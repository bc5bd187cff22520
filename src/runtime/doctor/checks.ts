// MOVED
export * from "../doctor.ts";
