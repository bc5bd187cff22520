import type { Clock } from "../../core/clock.ts";
import type { IncomingEvent, Trigger } from "../../core/event.ts";
import { mergeFields, type SenderFields, senderConventions, standardHeaderFields } from "./conventions.ts";
import { type BatchFormat, readItems } from "./formats/batch.ts";
import { cloudEventBatch, cloudEventFields } from "./formats/cloud-events.ts";
import { eventGridBatch } from "./formats/event-grid.ts";
import { splitOnBatch } from "./formats/split-on.ts";
import type { WebhookSettings } from "./settings.ts";

/** Gives one event, or an array if the request is a batch. */
type EventReader = (trigger: Trigger) => IncomingEvent | IncomingEvent[];

type EventReaderSettings = Pick<WebhookSettings, "splitOn"> & { auth: Pick<WebhookSettings["auth"], "type"> };

export function eventReader({ auth, splitOn }: EventReaderSettings, clock: Clock): EventReader {
  const describeBySender = senderConventions[auth.type];
  const configuredBatch = splitOn && splitOnBatch(splitOn, clock);

  function describe({ headers, payload }: Trigger): SenderFields {
    // Read even when no convention needs it, so that malformed JSON is refused here.
    const body = payload.isJson ? payload.value : null;
    const general = mergeFields(cloudEventFields(headers, payload), standardHeaderFields(headers));
    // The sender's id comes first since it may be signed: a replay must not pass for new by adding a header.
    return mergeFields(describeBySender?.(headers, body), general);
  }

  function split(trigger: Trigger, batch: BatchFormat): IncomingEvent[] {
    const { whole, items } = readItems(trigger, batch);
    const ofRequest = describe(whole);
    const headers = { ...trigger.headers, "content-type": batch.itemType };
    return items.map((payload, index) => {
      const description = mergeFields(batch.fieldsOf(payload.value), inheritedFields(ofRequest, index));
      return { ...toEvent({ payload, headers, queries: trigger.queries }, description), placeInBatch: index };
    });
  }

  return (trigger) => {
    const batch = cloudEventBatch(trigger) ?? eventGridBatch(trigger) ?? configuredBatch;
    return batch ? split(trigger, batch) : toEvent(trigger, describe(trigger));
  };
}

/** What an item takes from its request. Under the request's own id, every item would be a duplicate of the first. */
function inheritedFields(
  { eventId, idScope, type, actor, occurredAt, correlationId }: SenderFields,
  index: number,
): SenderFields {
  return { eventId: eventId && `${eventId}#${index}`, idScope, type, actor, occurredAt, correlationId };
}

function toEvent({ payload, headers, queries }: Trigger, description: SenderFields): IncomingEvent {
  const { eventId, idScope, isIdGuessed, type, subject, version, actor, occurredAt, correlationId } = description;
  const fields = { eventId, type, subject, version, actor, occurredAt, correlationId };
  return { payload, headers, queries, fields, idScope, isIdGuessed };
}
