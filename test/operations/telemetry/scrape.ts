// MOVED
export * from "../metrics/scrape.ts";
