import { getOrMake } from "../../core/remembered.ts";
import type { NewEvent } from "../queue.ts";
import type { RowOf } from "../schema/index.ts";
import { type EarlierEvent, type JobSummaryRow, LOOKUPS, type ReadRows } from "./lookups.ts";

/** An event of this commit that is no duplicate, with the jobs that it has made. */
export interface AddedEvent {
  row: RowOf<"events">;
  jobs: { id: number; route: string }[];
}

type EventName = Pick<NewEvent, "source" | "idScope" | "eventId">;

/** Finds the events that a new one may repeat, among the stored ones and those of this commit. All came after `since`. */
export class DraftEvents {
  readonly #read: ReadRows;
  readonly #byId = new Map<string, AddedEvent[]>();
  readonly #byContent = new Map<string, RowOf<"events">>();

  constructor(read: ReadRows) {
    this.#read = read;
  }

  add(event: EventName, row: RowOf<"events">): AddedEvent {
    const added = { row, jobs: [] };
    getOrMake(this.#byId, idOf(event), () => []).push(added);
    if (row.by_content !== null) {
      for (const eventId of [row.event_id, ""]) this.#byContent.set(`${row.source}\0${row.digest}\0${eventId}`, row);
    }
    return added;
  }

  /** The one that the id names. Any later one with that id is found by its content. */
  first(event: EventName, since: number): EarlierEvent | undefined {
    const added = this.#added(event, since)[0]?.row;
    if (added?.by_content === null) return added;
    return this.#read(LOOKUPS.firstWithId, event.eventId, event.source, event.idScope, since)[0];
  }

  latest(event: EventName, since: number): EarlierEvent | undefined {
    const added = this.#added(event, since).at(-1)?.row;
    return added ?? this.#read(LOOKUPS.latestWithId, event.eventId, event.source, event.idScope, since)[0];
  }

  withContent(source: string, digest: string, since: number, eventId?: string): EarlierEvent | undefined {
    const added = this.#byContent.get(`${source}\0${digest}\0${eventId ?? ""}`);
    if (added) return added;
    if (eventId === undefined) return this.#read(LOOKUPS.withContent, digest, source, since)[0];
    return this.#read(LOOKUPS.withContentAndId, digest, source, since, eventId)[0];
  }

  /** Undefined if it is larger than `maxBytes`. */
  payloadOf(event: EarlierEvent, maxBytes: number): Pick<RowOf<"events">, "body" | "payload_gone"> | undefined {
    if (!("body" in event)) return this.#read(LOOKUPS.payload, event.seq, maxBytes)[0];
    const added = event as RowOf<"events">;
    return added.body.length <= maxBytes ? added : undefined;
  }

  /** Among the jobs that the events with this id have made on a route. */
  latestJob(event: EventName, route: string, since: number): { id: number; stored?: JobSummaryRow } | undefined {
    const isOnRoute = (job: { route: string }) => job.route === route;
    const added = this.#added(event, since).findLast(({ jobs }) => jobs.some(isOnRoute));
    if (added) return added.jobs.find(isOnRoute);
    const jobs = this.#read(LOOKUPS.jobsWithId, event.eventId, event.source, event.idScope, since).filter(isOnRoute);
    const stored = jobs.sort((a, b) => a.id - b.id).at(-1);
    return stored && { id: stored.id, stored };
  }

  #added(event: EventName, since: number): AddedEvent[] {
    const added = this.#byId.get(idOf(event)) ?? [];
    return (added[0]?.row.received_at ?? since) > since ? added : [];
  }
}

function idOf({ source, idScope, eventId }: EventName): string {
  return `${source}\0${idScope}\0${eventId}`;
}
