import type { EventFile } from "./file.ts";
import type { Payload } from "./payload.ts";

/** The longest id, type, subject, version, actor, correlation id or key, in characters. */
export const MAX_FIELD_LENGTH = 512;

/** What an event says about itself. */
export interface EventFields {
  /** The sender's id for the event, or one that we made when it gave none. */
  eventId: string;
  type: string | null;
  /** The id of the entity that changed. */
  subject: string | null;
  version: string | null;
  actor: string | null;
  /** As the sender wrote it. */
  occurredAt: string | null;
  correlationId: string;
}

export interface SourcedFields extends EventFields {
  source: string;
}

/** An event's content: what expressions see as the trigger's outputs, and what a target is given. */
export interface Trigger {
  payload: Payload;
  /** Lower-case names. The source has taken out every credential, so none is stored or forwarded. */
  headers: Record<string, string>;
  /** The URL's query, without credentials too. */
  queries: Record<string, string>;
  /** Set if the event stands for a file. The payload then only describes the file. */
  file?: EventFile | undefined;
}

/** An event as its source hands it over. */
export interface IncomingEvent extends Trigger {
  /**
   * The fields that the sender's convention gives. The user's expressions override them, and usual names in the body
   * fill the gaps.
   */
  fields: { [Name in keyof EventFields]?: string | undefined };
  /** Set when ids are unique only together with this, as with the `source` of a CloudEvent. */
  idScope?: string | undefined;
  /** Set if the source took `fields.eventId` from the body by its name alone. */
  isIdGuessed?: boolean | undefined;
  /** The event's index among the items of one request. */
  indexInBatch?: number | undefined;
  /** Set if a broker says that it has handed this message out before. */
  isRedelivered?: boolean | undefined;
  /** Why the source finds the event invalid. It becomes a dead letter `invalid` on every route. */
  defect?: string | undefined;
  /**
   * Why the same change will arrive again under another id. The event becomes a dead letter, except on routes whose
   * `changed` gate will drop the second event.
   */
  resentBecause?: string | undefined;
  /** Why the source takes the event for a possible repeat. It becomes a dead letter `conflict` on every route. */
  conflictBecause?: string | undefined;
  /** Why the event is only recorded. It is shown as filtered on every route. */
  filteredBecause?: string | undefined;
  /** Who sent the event, for the log: an IP address, or the name of a token. */
  sender?: string | undefined;
}

/** What a route's gates make of an event. */
export type GateVerdict =
  | { kind: "pass"; key: string | undefined; priority: number }
  | { kind: "filtered"; detail: string }
  | { kind: "invalid"; detail: string };

/** What a sender is told once its event is stored. */
export interface EventReceipt {
  eventId: string;
  /** For a duplicate, the correlation id of the first event. */
  correlationId: string;
  duplicate: boolean;
}
