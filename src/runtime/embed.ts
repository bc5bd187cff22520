// Runs Onceflow inside another program. Callers reach this through `start` in index.ts, which declares the public
// types.
import { z } from "zod";
import { MAX_FIELD_LENGTH } from "../core/event.ts";
import { readJson } from "../core/json-reader.ts";
import type { Log } from "../core/log.ts";
import { Problem } from "../core/problem.ts";
import { readDuration, writeSize } from "../core/settings.ts";
import type { SubmittedEvent } from "../core/source.ts";
import { writePlainValue } from "../integrations/handler/values.ts";
import { loadConfiguration } from "./configuration/load.ts";
import { createLog } from "./log.ts";
import { startService } from "./service.ts";

const MAX_BODY_BYTES = 16 * 2 ** 20;

const text = z.string().min(1);
const isLog = (log: unknown) => ["info", "warn", "error"].every((level) => typeof Object(log)[level] === "function");

// Not every caller uses TypeScript, and without these schemas a misspelt `database` or `eventId` would pass unnoticed.
const startOptions = z.strictObject({
  config: text.default("onceflow.yaml"),
  data: text.default(".onceflow"),
  database: text.optional(),
  host: text.default("127.0.0.1"),
  port: z.int().min(0).max(65_535).default(8080),
  adminToken: text.optional(),
  grace: text.transform(readDuration).pipe(z.number("Write a duration, such as 500ms, 30s or 5m")).prefault("130s"),
  log: z.custom<Log>(isLog, "It needs the methods info, warn and error").optional(),
});

const field = text.max(MAX_FIELD_LENGTH).optional();
const newEvent = z.strictObject({
  eventId: field,
  correlationId: field,
  type: field,
  subject: field,
  version: field,
  actor: field,
  occurredAt: field,
  body: z.unknown().optional(),
});

export async function embed(options: unknown) {
  const { config, data, database, host, port, adminToken, grace, log } = check("start()", startOptions, options);
  const service = await startService({
    configuration: await loadConfiguration(config, process.env, { host, port }),
    reread: (listening) => loadConfiguration(config, process.env, listening),
    host,
    port,
    dataFolder: data,
    databaseUrl: database ?? (process.env.ONCEFLOW_DATABASE_URL || undefined),
    adminToken: adminToken ?? (process.env.ONCEFLOW_ADMIN_TOKEN || undefined),
    graceMs: grace,
    log: log ?? createLog(),
  });

  let isStopped = false;
  return {
    url: service.url,
    newAdminToken: service.newAdminToken,
    async send(source: string, event: unknown) {
      if (isStopped) throw new Problem({ code: "stopped", problem: "Onceflow was stopped.", mend: "Start it again." });
      const { eventId, correlationId, duplicate } = await service.send(source, () => toSubmittedEvent(event));
      return { eventId, correlationId, duplicate };
    },
    stop() {
      isStopped = true;
      return service.stop();
    },
  };
}

function toSubmittedEvent(event: unknown): SubmittedEvent {
  const { body, ...fields } = check("send()", newEvent, event);
  return { ...fields, body: readJson(writeBody(body)) };
}

function writeBody(body: unknown): string {
  let text: string;
  try {
    text = writePlainValue(body);
  } catch {
    throw badArgument("send()", "The body cannot be written as JSON: it may contain itself.");
  }
  if (Buffer.byteLength(text) <= MAX_BODY_BYTES) return text;
  throw badArgument("send()", `The body is larger than the limit of ${writeSize(MAX_BODY_BYTES)}.`);
}

function check<Schema extends z.ZodType>(call: string, schema: Schema, argument: unknown): z.output<Schema> {
  const result = schema.safeParse(argument);
  if (result.success) return result.data;
  const complaints = result.error.issues.map(({ path, message }) => `${[...path, message].join(": ")}.`);
  throw badArgument(call, complaints.join(" "));
}

function badArgument(call: string, why: string): Problem {
  return new Problem({
    code: "bad-argument",
    problem: `${call} cannot take this. ${why}`,
    mend: "See docs/reference/handlers.md for what it takes.",
  });
}
