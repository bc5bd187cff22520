import { buffer } from "node:stream/consumers";
import { type BrokerMessage, propertiesIn } from "../../../../core/broker-message.ts";
import { asName, type JsonObject, writeJson } from "../../../../core/json.ts";
import { Problem } from "../../../../core/problem.ts";
import { writeSize } from "../../../../core/settings.ts";
import type { Delivery, TargetContext } from "../../../../core/target.ts";
import { envelopeBytes, type Scope, type Template, triggerScope } from "../../../../wdl/expressions/index.ts";
import { contentOf } from "../../files/target/content.ts";
import type { BrokerTargetSettings } from "./settings.ts";

export interface OutgoingMessage extends BrokerMessage {
  messageId: string;
  correlationId: string;
}

type Body = Pick<BrokerMessage, "body" | "contentType">;

/** Rejects with a problem if no message can be made from this event. */
export async function messageOf(
  delivery: Delivery,
  settings: BrokerTargetSettings,
  { clock, snapshots }: TargetContext,
): Promise<OutgoingMessage> {
  const scope = triggerScope(delivery.trigger, clock);
  const body = settings.body ? evaluateBody(settings.body, scope) : await readBody(delivery, settings, snapshots);
  checkSize(body.body.length, settings);
  return {
    ...body,
    messageId: settings.messageId ? evaluateName(settings.messageId, scope, "messageId") : delivery.idempotencyKey,
    correlationId: delivery.correlationId,
    properties: propertiesOf(delivery, settings, scope),
  };
}

/** For a setting that names something, such as a routing key. Throws a problem unless it gives text or a number. */
export function evaluateName(template: Template, scope: Scope, key: string): string {
  const name = asName(template.evaluate(scope));
  if (name !== undefined) return name;
  throw new Problem({
    code: "not-a-name",
    problem: `The target's ${key} gave no text or number.`,
    mend: "Give it a fallback with coalesce().",
  });
}

function evaluateBody(template: Pick<Template, "evaluate">, scope: Scope): Body {
  const value = template.evaluate(scope);
  if (typeof value === "string") return { body: Buffer.from(value), contentType: "text/plain; charset=utf-8" };
  const envelope = envelopeBytes(value);
  if (envelope) return { body: envelope.bytes, contentType: envelope.contentType };
  return { body: Buffer.from(writeJson(value)), contentType: "application/json" };
}

async function readBody(
  { trigger }: Delivery,
  settings: BrokerTargetSettings,
  snapshots: TargetContext["snapshots"],
): Promise<Body> {
  if (!trigger.file) return { body: trigger.payload.bytes, contentType: trigger.payload.contentType ?? undefined };
  const content = contentOf(trigger, snapshots);
  checkSize(content.size, settings);
  return { body: await buffer(content.read()), contentType: trigger.file.contentType };
}

function checkSize(bytes: number, { maxSize }: BrokerTargetSettings): void {
  if (bytes <= maxSize) return;
  throw new Problem({
    code: "message-too-large",
    problem: `The message would have ${bytes} bytes, and the target's maxSize is ${writeSize(maxSize)}.`,
    mend: "Raise maxSize if the broker takes more, or set a body that says where the content is.",
  });
}

function propertiesOf({ trigger, traceparent }: Delivery, settings: BrokerTargetSettings, scope: Scope): JsonObject {
  const properties = new Map(Object.entries(settings.forwardProperties ? propertiesIn(trigger.headers) : {}));
  if (trigger.file) properties.set("x-onceflow-file-path", trigger.file.path);
  if (traceparent) properties.set("traceparent", traceparent);
  for (const [name, template] of Object.entries(settings.properties)) {
    const value = template.evaluate(scope);
    if (value === null) properties.delete(name);
    else properties.set(name, value);
  }
  return Object.fromEntries(properties);
}
