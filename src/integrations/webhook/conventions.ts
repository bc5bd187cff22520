// Where each kind of sender puts an event's id, type, subject and time.
import type { IncomingEvent } from "../../core/event.ts";
import { asName, type Json, member } from "../../core/json.ts";
import type { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import type { WebhookAuthSettings } from "./auth/settings.ts";

/** An event's fields, as one convention finds them in a request. */
export type SenderFields = IncomingEvent["fields"] & Pick<IncomingEvent, "idScope" | "isIdGuessed">;

/** `body` is null unless it is JSON. */
type SenderConvention = (headers: Record<string, string>, body: Json) => SenderFields;

const CLOUD_EVENTS_TYPE = /^application\/cloudevents/i;
const BATCH_TYPE = /^application\/cloudevents-batch/i;
const REQUIRED_ATTRIBUTES = ["specversion", "id", "source", "type"];
const PERCENT_ENCODED = /(?:%[\da-f]{2})+/gi;

const standardWebhooks: SenderConvention = (headers, body) => ({
  // `webhook-id` comes before `svix-id`, as in the signature check, so that this is the id that was signed.
  eventId: headers["webhook-id"] || headers["svix-id"],
  type: stringAt(body, "type"),
  occurredAt: stringAt(body, "timestamp"),
});

const github: SenderConvention = (headers, body) => {
  const event = headers["x-github-event"];
  const action = stringAt(body, "action");
  return {
    eventId: headers["x-github-delivery"],
    type: event && action ? `${event}.${action}` : event,
    actor: stringAt(body, "sender", "login"),
  };
};

const stripe: SenderConvention = (_headers, body) => ({
  eventId: stringAt(body, "id"),
  type: stringAt(body, "type"),
  subject: stringAt(body, "data", "object", "id"),
  occurredAt: stringAt(body, "created"),
});

const shopify: SenderConvention = (headers) => {
  const header = (name: string) => headers[`x-shopify-${name}`] || headers[`shopify-${name}`];
  // One action in a shop can send webhooks of several topics with the same event id. With the topic as the id's scope,
  // they are not taken for duplicates.
  return {
    eventId: header("event-id") || header("webhook-id"),
    idScope: header("topic"),
    type: header("topic"),
    occurredAt: header("triggered-at"),
  };
};

const slack: SenderConvention = (_headers, body) => ({
  eventId: stringAt(body, "event_id"),
  type: stringAt(body, "event", "type"),
  actor: stringAt(body, "event", "user"),
  occurredAt: stringAt(body, "event_time"),
});

/** The convention for each `auth` type that belongs to one kind of sender. A type such as `token` could be anyone's. */
export const senderConventions: Partial<Record<WebhookAuthSettings["type"], SenderConvention>> = {
  "standard-webhooks": standardWebhooks,
  svix: standardWebhooks,
  github,
  stripe,
  shopify,
  slack,
};

/**
 * The fields in headers that any sender may use. A correlation id spans many events, so it is never used as an event's
 * id.
 */
export function standardHeaderFields(headers: Record<string, string>): SenderFields {
  return {
    eventId: unquote(headers["idempotency-key"] ?? "") || undefined,
    correlationId: headers["x-correlation-id"] || headers["x-ms-client-tracking-id"] || undefined,
  };
}

/** Takes each field from `first`, or else from `second`. The id and its scope are never taken from different ones. */
export function mergeFields(first: SenderFields | undefined, second: SenderFields): SenderFields {
  if (!first) return second;
  const { eventId, idScope, isIdGuessed } = first.eventId ? first : second;
  return {
    eventId,
    idScope,
    isIdGuessed,
    type: first.type || second.type,
    subject: first.subject || second.subject,
    version: first.version || second.version,
    actor: first.actor || second.actor,
    occurredAt: first.occurredAt || second.occurredAt,
    correlationId: first.correlationId || second.correlationId,
  };
}

/** The non-empty text or the number at this path, as a string. */
export function stringAt(value: Json, ...path: string[]): string | undefined {
  return asName(path.reduce<Json | undefined>(member, value));
}

/** A header's value, whether it is written as a quoted string or bare. */
function unquote(value: string): string {
  const isQuoted = value.length >= 2 && value.startsWith('"') && value.endsWith('"');
  return isQuoted ? value.slice(1, -1).replace(/\\(.)/g, "$1") : value;
}

/**
 * The fields of a single CloudEvent, from its body (structured mode) or its `ce-` headers (binary mode). Undefined if
 * the request is not a single CloudEvent.
 */
export function cloudEventFields(headers: Record<string, string>, payload: Payload): SenderFields | undefined {
  if (hasCloudEventsType(payload)) {
    if (!payload.isJson) throw unsupportedFormat();
    return hasCloudEventsBatchType(payload) ? undefined : structuredCloudEventFields(payload.value);
  }
  if (!headers["ce-specversion"] && !headers["ce-id"]) return undefined;
  return readAttributes((name) => readCloudEventHeader(headers, `ce-${name}`));
}

export function hasCloudEventsType({ contentType }: Payload): boolean {
  return CLOUD_EVENTS_TYPE.test(contentType ?? "");
}

export function hasCloudEventsBatchType({ contentType }: Payload): boolean {
  return BATCH_TYPE.test(contentType ?? "");
}

export function structuredCloudEventFields(event: Json): SenderFields {
  return readAttributes((name) => stringAt(event, name));
}

function readAttributes(attribute: (name: string) => string | undefined): SenderFields {
  const missing = REQUIRED_ATTRIBUTES.find((name) => !attribute(name));
  if (missing)
    throw invalidCloudEvent(`A CloudEvent has no ${missing}.`, `Give every event ${REQUIRED_ATTRIBUTES.join(", ")}.`);
  return {
    eventId: attribute("id"),
    idScope: attribute("source"),
    type: attribute("type"),
    subject: attribute("subject"),
    occurredAt: attribute("time"),
    correlationId: attribute("correlationid"),
  };
}

function readCloudEventHeader(headers: Record<string, string>, name: string): string | undefined {
  try {
    // A lone % is left as it is, because some SDKs do not encode their headers.
    return unquote(headers[name] ?? "").replace(PERCENT_ENCODED, decodeURIComponent) || undefined;
  } catch {
    throw invalidCloudEvent(`The ${name} header does not decode to UTF-8.`, "Percent-encode the value's UTF-8 bytes.");
  }
}

function invalidCloudEvent(problem: string, mend: string): Problem {
  return new Problem({ code: "invalid-cloudevent", status: 400, problem, mend });
}

function unsupportedFormat(): Problem {
  return new Problem({
    code: "unsupported-format",
    status: 415,
    problem: "The Content-Type names a CloudEvents format other than JSON.",
    mend: "Send application/cloudevents+json, or use binary mode.",
  });
}
