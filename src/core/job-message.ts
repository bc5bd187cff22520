import type { Download } from "./file.ts";
import type { JsonObject } from "./json.ts";
import { duration } from "./settings.ts";
import type { Delivery } from "./target.ts";

export const linkFor = duration.prefault("1h").describe("How long a file's download link works.");

/** The download as JSON, for a flow or a consumer. */
export function downloadMessage({ file, url, token, expiresAt }: Download): JsonObject {
  const { name, path, contentType, snapshot } = file;
  const { size, hash } = snapshot;
  return { name, path, size, hash, contentType, url, token, expiresAt: new Date(expiresAt).toISOString() };
}

/** A job as one JSON object, for consumers such as flows, which read a body's fields more easily than headers. */
export function jobMessage(
  { lease, attempt, idempotencyKey, event, trigger }: Omit<Delivery, "timeoutMs">,
  download: Download | undefined,
): JsonObject {
  const { source, eventId, correlationId, type, subject, version, actor, occurredAt } = event;
  const { payload } = trigger;
  return {
    jobId: lease.jobId,
    route: lease.route,
    attempt,
    idempotencyKey,
    source,
    eventId,
    correlationId,
    type,
    subject,
    version,
    actor,
    occurredAt,
    contentType: payload.contentType,
    body: payload.valueOrEnvelope,
    file: download ? downloadMessage(download) : null,
  };
}
