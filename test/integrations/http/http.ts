import { onTestFinished } from "vitest";
import { Payload } from "../../../src/core/payload.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { targetTypes } from "../../../src/integrations/index.ts";

export function aTarget(settings, clock = new VirtualClock()) {
  const { http } = targetTypes;
  const target = http.create(http.settings.parse({ type: "http", ...settings }), { clock });
  onTestFinished(() => target.close());
  return target;
}

/** `body` is bytes, text, or an object to be written as JSON. */
export function aDelivery({ body = {}, contentType = "application/json", headers = {}, ...rest } = {}) {
  const bytes = Buffer.from(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  const trigger = { payload: new Payload(bytes, contentType), headers, queries: {} };
  return { trigger, idempotencyKey: "key-1", correlationId: "correlation-1", timeoutMs: 30_000, ...rest };
}
