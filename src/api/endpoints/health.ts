// The endpoints for health checks and monitoring: /healthz, /readyz and /metrics.
import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import type { Metrics } from "../../operations/metrics/metrics.ts";
import type { ControlStore } from "../../store/control/index.ts";
import { type App, type InForce, spec } from "../app.ts";

export function addHealth(app: App, inForce: InForce, isStarted: () => boolean): void {
  const health = z.object({ status: z.literal("ok") });
  const ok = { status: "ok" } as const;
  app.get("/healthz", spec("Whether the process answers", health, { security: [] }), () => ok);
  app.get("/readyz", spec("Whether events can be stored now", health, { security: [] }), async () => {
    if (!isStarted()) {
      throw new Problem({ code: "starting", status: 503, problem: "Onceflow is still starting.", mend: "Ask again." });
    }
    await inForce().checkReady();
    return ok;
  });
}

export function addMetrics(app: App, metrics: Metrics, inForce: InForce): void {
  app.get("/metrics", { schema: { summary: "Metrics, in Prometheus's text format" } }, async (_request, reply) => {
    const { overview } = inForce();
    const { contentType, text } = await metrics.scrape({
      stats: () => overview.stats(),
      concerns: (stats) => overview.concerns(stats),
      freeDiskBytes: () => overview.freeDiskBytes(),
    });
    return reply.type(contentType).send(text);
  });
}

/** Makes the check that rejects with a problem if no event could be stored now. Simultaneous calls share one write. */
export function readinessCheck(control: ControlStore, checkRoom: () => void): () => Promise<void> {
  let pendingWrite: Promise<unknown> | undefined;
  return async () => {
    checkRoom();
    // Only a write reveals a full disk or a read-only database. Taking a duty that nothing else uses is a harmless one.
    pendingWrite ??= control.duties.hold("readiness", "any node", 0).finally(() => {
      pendingWrite = undefined;
    });
    await pendingWrite;
  };
}
