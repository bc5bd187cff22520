// MOVED
export * from "./fixture.ts";
