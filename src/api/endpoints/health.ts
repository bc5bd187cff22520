// The endpoints for probes and monitoring: /healthz, /readyz and /metrics.
import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import type { Metrics, ScrapeSources } from "../../operations/metrics/metrics.ts";
import type { ControlStore } from "../../store/control/index.ts";
import type { App } from "../app.ts";

const health = z.object({ status: z.literal("ok") });

/** `checkReady` throws the problem that an event would meet now. */
export function addHealth(app: App, checkReady: () => Promise<void>): void {
  const schema = { security: [], response: { 200: health } };
  app.get("/healthz", { schema: { ...schema, summary: "Whether the process answers" } }, () => ({
    status: "ok" as const,
  }));
  app.get("/readyz", { schema: { ...schema, summary: "Whether events can be stored now" } }, async () => {
    await checkReady();
    return { status: "ok" as const };
  });
}

export function stillStarting(): Problem {
  return new Problem({ code: "starting", status: 503, problem: "Onceflow is still starting.", mend: "Ask again." });
}

export function addMetrics(app: App, metrics: Metrics, readings: () => ScrapeSources): void {
  app.get("/metrics", { schema: { summary: "Metrics, in Prometheus's text format" } }, async (_request, reply) => {
    const { contentType, text } = await metrics.scrape(readings());
    return reply.type(contentType).send(text);
  });
}

/** Makes the check that throws the problem which any event would meet now. Checks that overlap share one answer. */
export function readinessCheck(control: ControlStore, checkRoom: () => void): () => Promise<void> {
  let underWay: Promise<unknown> | undefined;
  return async () => {
    checkRoom();
    // Only a write shows a full disk or a server that has become read-only. Nobody else wants this duty.
    underWay ??= control.duties.hold("readiness", "any node", 0).finally(() => {
      underWay = undefined;
    });
    await underWay;
  };
}
