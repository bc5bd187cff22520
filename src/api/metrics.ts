import type { Metrics, ScrapeSources } from "../operations/metrics/metrics.ts";
import type { App } from "./app.ts";

export function addMetrics(app: App, metrics: Metrics, readings: () => ScrapeSources): void {
  app.get("/metrics", { schema: { summary: "Metrics, in Prometheus's text format" } }, async (_request, reply) => {
    const { contentType, text } = await metrics.scrape(readings());
    return reply.type(contentType).send(text);
  });
}
