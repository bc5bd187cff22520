// The event that a route is drilled with: the user's, read as its source would read it, or one that is made up.
import { systemClock } from "../../core/clock.ts";
import type { IncomingEvent, Trigger } from "../../core/event.ts";
import type { Json } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { eventOf } from "../../integrations/dataverse/source/hook/events.ts";
import { readMessage } from "../../integrations/dataverse/source/hook/message.ts";
import { senderConventions } from "../../integrations/webhook/conventions.ts";
import { eventReader } from "../../integrations/webhook/events.ts";
import type { Expression } from "../../wdl/expressions/syntax/tree.ts";
import { changed, expressionsIn, type Place, placeOf, placesIn } from "./places.ts";
import type { Route, Source } from "./settings.ts";

const SENT_TO = new Set(["webhook", "api"]);
const WITHOUT_ENTITIES = new Set(["rabbitmq", "service-bus", "schedule"]);
const OWN_FIELDS = { eventId: "event-1", subject: "subject-1", version: "1", actor: "somebody" };

/** What to add to the number that a field is compared with, so that the comparison holds. */
const MARGINS = new Map(Object.entries({ equals: 0, greaterorequals: 0, lessorequals: 0, greater: 1, less: -1 }));

/** Of a batch, the first event. Throws the problem with which the source would refuse the sample. */
export function readSample(sample: Trigger, source: Source): IncomingEvent {
  if (source.format === "dataverse") return eventOf(sample, readMessage(sample));
  if (source.type !== "webhook") return { ...sample, fields: ownFields(source) };
  const [first] = [eventReader(source, systemClock)(sample)].flat();
  if (!first) throw new Problem({ code: "empty-batch", problem: "The sample holds no event.", mend: "Add one." });
  return { ...first, fields: { ...first.fields, eventId: first.fields.eventId ?? ownFields(source).eventId } };
}

/** It has what the expressions read, with values that simple conditions let through, and no id but the source's. */
export function madeUpSample(source: Source, route: Route): IncomingEvent {
  const { id, eventType, subject, version, actor, fingerprint } = source;
  const tests = typeof route.priority === "number" ? route.when : [route.priority, ...route.when];
  const read = placesIn([id, eventType, subject, version, actor, route.key, ...tests, ...listed(fingerprint)]);
  const columns = route.changed?.map((column) => `body/${column.toLowerCase()}`) ?? [];
  const values = new Map<Place, Json>([
    ...[...read, ...columns].map((place): [Place, Json] => [place, /version$/.test(place) ? 1 : "sample-1"]),
    ...expressionsIn(tests).flatMap(valueAskedBy),
  ]);
  const body = Buffer.from('{"entityId":"entity-1","version":1}');
  const bare = { payload: new Payload(body, "application/json"), headers: {}, queries: {}, fields: ownFields(source) };
  return [...values].reduce<IncomingEvent>((event, [place, value]) => changed(event, [place], () => value), bare);
}

export function listed<Item>(setting: true | Item[] | undefined): Item[] {
  return Array.isArray(setting) ? setting : [];
}

/** Whether the source finds its events, and so has no sender to refuse. */
export function watches({ type }: Source): boolean {
  return !SENT_TO.has(type);
}

/** The fields that come from the source itself or from its sender's scheme, whatever the body holds. */
function ownFields(source: Source): IncomingEvent["fields"] {
  if (source.format === "dataverse" || (watches(source) && !WITHOUT_ENTITIES.has(source.type))) return OWN_FIELDS;
  return watches(source) || senderConventions[source.auth.type] ? { eventId: OWN_FIELDS.eventId } : {};
}

function valueAskedBy(test: Expression): [Place, Json][] {
  if (test.kind !== "call") return [];
  if (test.name.toLowerCase() === "and") {
    return test.args.flatMap((part) => placeOf(part) ?? []).map((place) => [place, true]);
  }
  const [field, literal] = test.args;
  const [place, margin] = [field && placeOf(field), MARGINS.get(test.name.toLowerCase())];
  if (place === undefined || margin === undefined || literal?.kind !== "literal") return [];
  return [[place, typeof literal.value === "number" ? literal.value + margin : literal.value]];
}
