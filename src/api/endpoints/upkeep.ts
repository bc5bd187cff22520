// The endpoints for administrators: erasure, backup and reload.
import { z } from "zod";
import { JOB_STATES } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import { MAX_JOBS_SHOWN } from "../../operations/upkeep/erasure.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { previewId, reason, text } from "../schemas/requests.ts";

const erasure = z.strictObject({
  subject: text.describe("The entity's id, exactly as its events have it."),
  source: text.optional().describe("Only its events from this source."),
  reason,
  dryRun: z.boolean().optional().describe("Say what would be done, and do nothing."),
  previewId,
});

export const erasureReport = z.object({
  erased: z.object({
    payloads: z.int().describe("Events, duplicates included, each with its corrections and replies."),
    snapshots: z.int().describe("Copies of their files."),
    lastValues: z.int().describe("Routes that remembered the subject's values."),
    results: z.int().describe("Results in the ledger."),
  }),
  left: z.object({
    payloads: z
      .int()
      .describe("Events that an unresolved job needs, whose file is being split, or that came after the dry run."),
    snapshots: z.int().describe("Copies of erased files that could not be removed yet."),
    jobs: z
      .array(z.object({ id: z.int(), route: z.string(), state: z.enum(JOB_STATES) }))
      .describe(`Up to ${MAX_JOBS_SHOWN} of those jobs.`),
  }),
  notes: z.array(z.string()).describe("What remains, and why."),
  auditId: z.int().nullable().describe("Null for a dry run."),
  previewId: z.string().nullable().describe("The preview that a dry run made, or that an erasure was bound to."),
});

const backupQuery = z.strictObject({
  reason: reason.optional(),
  snapshots: z.enum(["true", "false"]).default("true").describe("Whether it holds the snapshots of files."),
});

export const reloaded = z.object({
  needRestart: z.array(z.string()).describe("Changed sections that are not in force until a restart."),
});

export function addUpkeep(app: App, { inForce }: EndpointContext): void {
  app.post("/erase", spec("Erase the payloads of one subject", erasureReport, { body: erasure }), ({ actor, body }) =>
    inForce().upkeep.erase({ ...body, actor }),
  );

  app.get(
    "/backup",
    {
      // A HEAD request would make a whole backup, only to throw it away.
      exposeHeadRoute: false,
      schema: { summary: "Download a backup of all data", querystring: backupQuery },
    },
    async ({ actor, query }, reply) => {
      const content = await inForce().upkeep.backUp(actor, query.reason ?? "", query.snapshots === "true");
      // If the client gave up while the backup was being made, nothing else would close the stream.
      if (reply.raw.destroyed) content.destroy();
      return reply
        .header("content-type", "application/octet-stream")
        .header("content-disposition", 'attachment; filename="onceflow.backup"')
        .header("cache-control", "no-store")
        .send(content);
    },
  );
}

export function addReload(app: App, { reload }: EndpointContext): void {
  app.post("/configuration/reload", spec("Have this node read its configuration again", reloaded), ({ actor }) =>
    reload(actor).catch((error) => {
      // A problem without an HTTP status is a mistake in the configuration, and is answered with 422.
      if (!(error instanceof Problem) || error.details.status !== undefined) throw error;
      const mend = "The old configuration stays in force.";
      throw new Problem({ code: error.code, status: 422, problem: error.message, mend });
    }),
  );
}
