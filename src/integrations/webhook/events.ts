// Turns a request into one event, or into one for each item of a batch.
import type { Clock } from "../../core/clock.ts";
import type { IncomingEvent, Trigger } from "../../core/event.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { JsonSpans } from "../../core/json-reader.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { MAX_BATCH_EVENTS } from "../../core/source.ts";
import { type Template, triggerScope, typeName } from "../../wdl/expressions/index.ts";
import {
  cloudEventFields,
  hasCloudEventsBatchType,
  hasCloudEventsType,
  mergeFields,
  type SenderFields,
  senderConventions,
  standardHeaderFields,
  stringAt,
  structuredCloudEventFields,
} from "./conventions.ts";
import type { WebhookSettings } from "./settings.ts";

const EVENT_GRID_BATCH: BatchFormat = {
  itemType: "application/json",
  items: (trigger) => bodyAsArray(trigger, "Event Grid events"),
  fieldsOf: (event) => ({
    eventId: stringAt(event, "id"),
    // A publisher chooses its own ids, so two topics can use the same id.
    idScope: stringAt(event, "topic"),
    type: stringAt(event, "eventType"),
    subject: stringAt(event, "subject"),
    occurredAt: stringAt(event, "eventTime"),
  }),
};

const CLOUD_EVENTS_BATCH: BatchFormat = {
  itemType: "application/cloudevents+json",
  items: (trigger) => bodyAsArray(trigger, "CloudEvents"),
  fieldsOf: structuredCloudEventFields,
};

/** Gives one event, or an array if the request is a batch. */
type EventReader = (trigger: Trigger) => IncomingEvent | IncomingEvent[];

type EventReaderSettings = Pick<WebhookSettings, "splitOn"> & { auth: Pick<WebhookSettings["auth"], "type"> };

/** A way of carrying several events in one request. */
interface BatchFormat {
  /** The content type that an item is stored and forwarded with. */
  itemType: string;
  items(trigger: Trigger): Json[];
  /** The event's fields that are found in the item itself. */
  fieldsOf(item: Json): SenderFields;
}

export function eventReader({ auth, splitOn }: EventReaderSettings, clock: Clock): EventReader {
  const convention = senderConventions[auth.type];
  const configuredBatch = splitOn && splitOnBatch(splitOn, clock);

  function fieldsOf({ headers, payload }: Trigger): SenderFields {
    // The body is decoded even if no convention needs it, so that malformed JSON is refused here.
    const body = payload.isJson ? payload.value : null;
    const general = mergeFields(cloudEventFields(headers, payload), standardHeaderFields(headers));
    // The sender's convention comes first, since its id may be signed. Otherwise a replayed request could pass for new
    // by adding an unsigned `Idempotency-Key` header.
    return mergeFields(convention?.(headers, body), general);
  }

  function split(trigger: Trigger, batch: BatchFormat): IncomingEvent[] {
    const { decoded, items } = readItems(trigger, batch);
    const requestFields = fieldsOf(decoded);
    const headers = { ...trigger.headers, "content-type": batch.itemType };
    return items.map((payload, index) => {
      const senderFields = mergeFields(batch.fieldsOf(payload.value), inheritedFields(requestFields, index));
      return { ...toEvent({ payload, headers, queries: trigger.queries }, senderFields), indexInBatch: index };
    });
  }

  return (trigger) => {
    const batch = cloudEventBatch(trigger) ?? eventGridBatch(trigger) ?? configuredBatch;
    return batch ? split(trigger, batch) : toEvent(trigger, fieldsOf(trigger));
  };
}

function cloudEventBatch({ payload }: Trigger): BatchFormat | undefined {
  return hasCloudEventsBatchType(payload) && payload.isJson ? CLOUD_EVENTS_BATCH : undefined;
}

/**
 * Recognises a batch in Event Grid's own schema. Event Grid also sends `aeg-event-type` with CloudEvents, which are not
 * such a batch.
 */
function eventGridBatch({ headers, payload }: Trigger): BatchFormat | undefined {
  return headers["aeg-event-type"] && !hasCloudEventsType(payload) ? EVENT_GRID_BATCH : undefined;
}

function splitOnBatch(splitOn: Template, clock: Clock): BatchFormat {
  function evaluate(trigger: Trigger): Json {
    try {
      return splitOn.evaluate(triggerScope(trigger, clock));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw notABatch(`The source's splitOn cannot be evaluated on this request. ${error.details.problem}`);
    }
  }

  return {
    itemType: "application/json",
    items(trigger) {
      const value = evaluate(trigger);
      if (Array.isArray(value)) return value;
      throw notABatch(`The source's splitOn gives a value of type ${typeName(value)} for this request, not an array.`);
    },
    // Intake would find these fields in the item too, but only if the item had not inherited them from its request.
    // Reading them here lets the item's own values win.
    fieldsOf: (item) => ({
      eventId: stringAt(item, "eventId"),
      isIdGuessed: true,
      type: stringAt(item, "eventType"),
      occurredAt: stringAt(item, "occurredAt"),
      correlationId: stringAt(item, "correlationId"),
    }),
  };
}

/**
 * The fields that an item inherits from its request. The id gets the item's index, or every item would be a duplicate
 * of the first.
 */
function inheritedFields(
  { eventId, idScope, type, actor, occurredAt, correlationId }: SenderFields,
  index: number,
): SenderFields {
  return { eventId: eventId && `${eventId}#${index}`, idScope, type, actor, occurredAt, correlationId };
}

function toEvent({ payload, headers, queries }: Trigger, senderFields: SenderFields): IncomingEvent {
  const { eventId, idScope, isIdGuessed, type, subject, version, actor, occurredAt, correlationId } = senderFields;
  const fields = { eventId, type, subject, version, actor, occurredAt, correlationId };
  return { payload, headers, queries, fields, idScope, isIdGuessed };
}

/**
 * Splits a batch into items, each with the exact text that it had in the body. `decoded` is the trigger with its body
 * decoded, so that it need not be decoded again.
 */
function readItems(trigger: Trigger, batch: BatchFormat): { decoded: Trigger; items: Payload[] } {
  const { bytes, contentType } = trigger.payload;
  const spans = new JsonSpans();
  const decoded = { ...trigger, payload: new Payload(bytes, contentType, trigger.payload.decode(spans)) };

  const values = batch.items(decoded);
  if (values.length > MAX_BATCH_EVENTS) {
    throw new Problem({
      code: "batch-too-large",
      status: 413,
      problem: `The batch holds ${values.length} events, and the limit is ${MAX_BATCH_EVENTS}.`,
      mend: "Send smaller batches.",
    });
  }
  const texts = spans.textsOf(values);
  const items = values.map((value) => {
    const text = texts.get(value) ?? writeJson(value);
    return new Payload(Buffer.from(text), batch.itemType, value);
  });
  return { decoded, items };
}

/** The items of a request whose headers announce a batch in this format. */
function bodyAsArray({ payload }: Trigger, format: string): Json[] {
  if (Array.isArray(payload.value)) return payload.value;
  throw new Problem({
    code: "not-a-batch",
    status: 400,
    problem: `The headers announce a batch of ${format}, but the body is not a JSON array.`,
    mend: "Send an array, even for one event.",
  });
}

function notABatch(problem: string): Problem {
  return new Problem({ code: "not-a-batch", status: 400, problem, mend: "Send an array where splitOn looks for one." });
}
