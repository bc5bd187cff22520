// A flow may refuse an event that lacks a field. What it must not do is let its guard down, or take two for one.

import { readGuid } from "../../../core/guid.ts";
import { asName, type Json, type JsonObject } from "../../../core/json.ts";
import { MINUTE_MS } from "../../../core/time-units.ts";
import { watchOf } from "../../../wdl/connectors/triggers.ts";
import { hasOption } from "../../../wdl/definitions/behaviour.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { listAt, objectAt, valueAt } from "../../../wdl/definitions/values.ts";
import { givenEvents } from "./arrivals.ts";
import { arrival, type Trial } from "./trial.ts";
import { fieldsIn, isReadBy, neighbourOf, without } from "./variants.ts";

/** What a table or a list gives with every row. */
const SYSTEM_COLUMN =
  /^(?:ID|ItemInternalId|SdkMessage|Author|Editor|versionnumber|statecode|(?:created|modified)(?:on)?)$|^_(?:created|modified)by|^[{@]/i;

export const missingFields = givenEvents(({ stage: { flow }, sample }) => {
  const fields = [...new Set(optionalFieldsOf(flow, sample))].filter((field) => isReadBy(flow, field));
  if (fields.length === 0) return "The flow reads no field that its trigger could leave out.";
  const neighbour = neighbourOf(sample, flow, 1);
  return {
    story: "Each field that the flow reads was left out in turn",
    trials: fields.flatMap((field) => trialsWithout(field, sample, neighbour)),
  };
});

function trialsWithout(field: string, sample: JsonObject, neighbour: JsonObject): Trial[] {
  const first = arrival(sample);
  const lacking = (second: typeof first) => ({
    undisturbed: { deliveries: [first, second] },
    script: { deliveries: [first, second].map((one) => ({ ...one, outputs: without(one.outputs, field) })) },
  });
  return [
    {
      story: `Two different events arrived without "${field}"`,
      ...lacking(arrival(neighbour, { event: 1, label: "another event", gapMs: MINUTE_MS })),
      mayDecline: true,
    },
    {
      story: `An event without "${field}" arrived twice`,
      ...lacking(arrival(sample, { label: "the same event", gapMs: MINUTE_MS })),
      owed: { deliveries: [] },
    },
  ];
}

/** A connector's own envelope is always whole, unlike a row or the body of a request. */
function optionalFieldsOf(flow: Flow, sample: JsonObject): string[] {
  const [trigger] = flow.triggers;
  if (!trigger) return [];
  if (watchOf(trigger, flow)) {
    const row = listAt(sample, "body", "value")[0] ?? valueAt(sample, "body");
    return Object.entries(objectAt(row)).flatMap(([name, value]) => (isAlwaysGiven(name, value) ? [] : [name]));
  }
  if (trigger.type !== "Request") return [];
  const isEnforced = hasOption(trigger, "EnableSchemaValidation") || valueAt(trigger.json, "kind") !== "Http";
  const required = isEnforced ? listAt(trigger.inputs, "schema", "required") : [];
  return fieldsIn(valueAt(sample, "body")).flatMap(([name]) => (required.includes(name) ? [] : [name]));
}

function isAlwaysGiven(name: string, value: Json): boolean {
  return SYSTEM_COLUMN.test(name) || (/id$/i.test(name) && readGuid(asName(value) ?? "") !== undefined);
}
