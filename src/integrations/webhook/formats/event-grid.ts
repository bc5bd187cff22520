import type { Trigger } from "../../../core/event.ts";
import { nameAt } from "../conventions.ts";
import { type BatchFormat, bodyAsArray } from "./batch.ts";
import { hasCloudEventsType } from "./cloud-events.ts";

const EVENT_GRID_BATCH: BatchFormat = {
  itemType: "application/json",
  items: (trigger) => bodyAsArray(trigger, "Event Grid events"),
  fieldsOf: (event) => ({
    eventId: nameAt(event, "id"),
    // A publisher chooses its own ids, so two topics can use the same one.
    idScope: nameAt(event, "topic"),
    type: nameAt(event, "eventType"),
    subject: nameAt(event, "subject"),
    occurredAt: nameAt(event, "eventTime"),
  }),
};

/** Event Grid's own schema. It sends the same header when it delivers CloudEvents. */
export function eventGridBatch({ headers, payload }: Trigger): BatchFormat | undefined {
  return headers["aeg-event-type"] && !hasCloudEventsType(payload) ? EVENT_GRID_BATCH : undefined;
}
