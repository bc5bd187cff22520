// Other events like the sample. A field whose change a condition would stop is left alone.
import type { IncomingEvent } from "../../core/event.ts";
import { isBareGuid } from "../../core/guid.ts";
import { ExactNumber, type Json } from "../../core/json.ts";
import { judge } from "../../engine/intake/gates.ts";
import { type Template, triggerScope } from "../../wdl/expressions/index.ts";
import { PlayClock } from "./clock.ts";
import { changed, type Place, placesIn } from "./places.ts";
import { listed } from "./sample.ts";
import type { Route, Source } from "./settings.ts";

type Field = "eventId" | "subject" | "version";

const TIME = /^\d{4}-\d\d-\d\dT/;
const LAST_NUMBER = /\d+(?=\D*$)/;

export class Variants {
  readonly sample: IncomingEvent;
  readonly #route: Route;
  readonly #places: Record<Field | "actor" | "key" | "changed" | "tested", Place[]>;

  constructor(sample: IncomingEvent, source: Source, route: Route) {
    const read = (template: Template | undefined, ...usual: Place[]) => (template ? placesIn([template]) : usual);
    this.sample = sample;
    this.#route = route;
    this.#places = {
      eventId: [...read(source.id, "body/eventid"), ...placesIn(listed(source.fingerprint))],
      subject: read(source.subject, "body/entityid", "body/resource/id"),
      version: read(source.version, "body/version"),
      actor: read(source.actor),
      key: read(route.key),
      changed: route.changed?.map((column) => `body/${column.toLowerCase()}`) ?? [],
      tested: placesIn([source.eventType, ...route.when]),
    };
  }

  /** The places whose absence could change what becomes of an event. */
  get placesRead(): Place[] {
    const isThere = (place: Place) => {
      let found = false;
      changed(this.sample, [place], (value) => {
        found = value !== undefined;
        return value;
      });
      return found;
    };
    return [...new Set(Object.values(this.#places).flat())].filter(isThere);
  }

  /** The same kind of event, about the nth other subject. */
  another(nth: number): IncomingEvent {
    const { eventId, subject, key } = this.#places;
    return this.#advance(nth, [...eventId, ...subject, ...key], ["eventId", "subject"]);
  }

  /** The next change of the sample's subject. */
  nextVersion(): IncomingEvent {
    return this.#later(1, this.#places.changed);
  }

  /** The same work under a new id. */
  announcedAgain(): IncomingEvent {
    const { eventId, subject, key } = this.#places;
    const places = eventId.filter((place) => !subject.includes(place) && !key.includes(place));
    return this.#advance(1, places, ["eventId"]);
  }

  /** The same work with other content. */
  corrected(): IncomingEvent {
    return changed(this.announcedAgain(), ["body/corrected"], () => true);
  }

  /** The nth change that the target's own write would raise. Unless it `isAllNew`, it has the same key and columns. */
  echo(nth: number, isAllNew: boolean): IncomingEvent {
    const [actor = "the target"] = this.#route.ignoreActors ?? [];
    const event = changed(
      this.#later(nth, isAllNew ? [...this.#places.key, ...this.#places.changed] : []),
      this.#places.actor,
      () => actor,
    );
    return { ...event, fields: { ...event.fields, actor: event.fields.actor && actor } };
  }

  #later(nth: number, columns: Place[]): IncomingEvent {
    const { eventId, version, subject } = this.#places;
    const places = [...eventId, ...version, ...columns].filter((place) => !subject.includes(place));
    return this.#advance(nth, places, ["eventId", "version"]);
  }

  #advance(steps: number, places: Place[], names: Field[]): IncomingEvent {
    const advancedAt = (some: Place[]) =>
      changed(this.sample, some, (value) => (value === undefined ? value : advanced(value, steps)));
    const event = advancedAt(places.filter((place) => this.#passes(advancedAt([place]))));
    const fields = { ...event.fields };
    for (const name of names) fields[name] &&= advancedText(fields[name], steps);
    return { ...event, fields };
  }

  #passes(event: IncomingEvent): boolean {
    return judge(this.#route, null, triggerScope(event, new PlayClock())).kind === "pass";
  }
}

/** A higher value of the same form, so that a contract still holds. */
function advanced(value: Json, steps: number): Json {
  if (typeof value === "number") return value + steps;
  if (typeof value === "boolean") return !value;
  if (value instanceof ExactNumber) return new ExactNumber(advancedText(value.text, steps));
  return typeof value === "string" ? advancedText(value, steps) : value;
}

function advancedText(text: string, steps: number): string {
  if (isBareGuid(text)) {
    const tail = (Number.parseInt(text.slice(-4), 16) + steps) % 0x1_0000;
    return text.slice(0, -4) + tail.toString(16).padStart(4, "0");
  }
  if (TIME.test(text) && Date.parse(text)) return new Date(Date.parse(text) + steps * 1_000).toISOString();
  if (!LAST_NUMBER.test(text)) return `${text}-${steps}`;
  return text.replace(LAST_NUMBER, (digits) => String(BigInt(digits) + BigInt(steps)).padStart(digits.length, "0"));
}
