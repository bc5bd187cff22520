import { type Expression, type InferResult, sql as raw, type SqlBool } from "kysely";
import type { Trigger } from "../../core/event.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { type Sql, type StoreBackend, StoreRecords } from "../backend.ts";
import { afterCursor, inRange, type PageRequest, type RecordPage, scan, toPage } from "../paging.ts";
import type { StoredTrigger } from "../queue.ts";
import type { PayloadRemoval } from "../schema/index.ts";
import { byCorrelation, bySubject, type SearchIndex, SHORT_TAIL } from "./search.ts";

export const PAYLOAD_GONE_COLUMNS = ["payload_gone as payloadGone", "payload_gone_at as payloadGoneAt"] as const;

const REMOVAL_WORDS: Record<PayloadRemoval, string> = {
  expired: "was removed at the end of its retention period",
  erased: "was erased on request",
};

/** Every condition that is given must hold. */
interface EventFilter {
  source?: string | undefined;
  eventId?: string | undefined;
  correlationId?: string | undefined;
}

export type EventRecord = InferResult<ReturnType<typeof selectEvents>>[number];
export type VerdictRecord = InferResult<ReturnType<typeof selectVerdicts>>[number];

export class EventRecords extends StoreRecords {
  readonly #index: SearchIndex;

  constructor(backend: StoreBackend, index: SearchIndex) {
    super(backend);
    this.#index = index;
  }

  async list(filter: EventFilter, page: PageRequest): Promise<RecordPage<EventRecord>> {
    return toPage(await this.#read(filter, page), page, (event) => event.seq);
  }

  find(seq: number): Promise<EventRecord | undefined> {
    return selectEvents(this.sql).where("seq", "=", seq).executeTakeFirst();
  }

  /** The source's latest event with this id, followed by the subject's later events, without duplicates. */
  async ofSubjectFrom(source: string, eventId: string, subject: string): Promise<EventRecord[]> {
    const events = selectEvents(this.sql).where(raw`source || ''`, "=", source).orderBy(raw`seq + 0`);
    const first = (await events.where(withEventId(eventId)).execute()).at(-1);
    if (!first) return [];
    // Brings the search index up to date first. A source may call this for thousands of rows, and each call would
    // otherwise scan all unindexed events.
    while (await this.#index.extend(SHORT_TAIL));
    const found = [first];
    for await (const seqs of this.#index.batches(bySubject(subject), { order: "asc", after: first.seq })) {
      const later = await events.where("seq", "in", seqs).execute();
      found.push(...later.filter(({ duplicateOf }) => duplicateOf === null));
    }
    return found;
  }

  /** Why the event made no job, for each route on which it made none. */
  verdicts(seq: number): Promise<VerdictRecord[]> {
    return selectVerdicts(this.sql, seq).execute();
  }

  /**
   * The event's body, headers, query parameters and file. Rejects with the problem `payload-gone` once they have been
   * removed.
   */
  trigger(seq: number): Promise<StoredTrigger | undefined> {
    return this.sql
      .selectFrom("events")
      .select(["body", "content_type as contentType", "headers", "queries", "file", ...PAYLOAD_GONE_COLUMNS])
      .where("seq", "=", seq)
      .executeTakeFirst()
      .then(requirePayload);
  }

  async #read({ source, eventId, correlationId }: EventFilter, page: PageRequest): Promise<EventRecord[]> {
    const all = this.sql.selectFrom("events").select("seq");
    const matching = selectEvents(this.sql).where((row) => row.and({ source, correlation_id: correlationId }));
    // `+ 0` keeps the planner from walking all events by `seq` in the hope of an early match.
    const firstFound = matching.orderBy(raw`seq + 0`, page.order).limit(page.limit + 1);
    if (eventId !== undefined) {
      const firsts = all.where(withEventId(eventId));
      return firstFound
        .where("seq", "in", firsts.unionAll(all.where("duplicate_of", "in", firsts)))
        .where(raw`seq + 0`, ...afterCursor(page))
        .execute();
    }
    if (correlationId !== undefined) {
      const rows: EventRecord[] = [];
      for await (const seqs of this.#index.batches(byCorrelation(correlationId), page)) {
        rows.push(...(await firstFound.where("seq", "in", seqs).execute()));
        if (rows.length > page.limit) break;
      }
      return rows;
    }
    return scanEvents(this.backend, source, page);
  }
}

/** A page of all events, or of one source's, and one more event to show whether another page follows. */
export function scanEvents(
  backend: StoreBackend,
  source: string | undefined,
  page: PageRequest,
): Promise<EventRecord[]> {
  const ids = backend.sql.selectFrom("events").select("seq as id").orderBy("seq", page.order);
  const matching = selectEvents(backend.sql)
    .where((row) => row.and({ source }))
    .orderBy("seq", page.order);
  return scan(backend, page, {
    scanned: source === undefined ? undefined : (range) => ids.where(inRange("seq", range)),
    matching: (range) => matching.where(inRange("seq", range)),
  });
}

/** Throws `payload-gone` if the payload was removed, so that its emptied columns are not taken for an empty payload. */
export function requirePayload(
  row: (StoredTrigger & Pick<EventRecord, "payloadGone" | "payloadGoneAt">) | undefined,
): StoredTrigger | undefined {
  if (!row) return undefined;
  const { payloadGone, payloadGoneAt, ...trigger } = row;
  if (payloadGone === null) return trigger;
  throw new Problem({
    code: "payload-gone",
    status: 410,
    problem: `The payload ${REMOVAL_WORDS[payloadGone]}, at ${new Date(payloadGoneAt ?? 0).toISOString()}.`,
    mend: "The event's trace still says what became of it. For its content, ask the sender.",
  });
}

/** A condition for the events with this id that are not duplicates. Only those are in the index of event ids. */
export function withEventId(eventId: string): Expression<SqlBool> {
  return raw`(event_id = ${eventId} and duplicate_of is null)`;
}

export function readTrigger({ body, contentType, headers, queries, file }: StoredTrigger): Trigger {
  return {
    payload: new Payload(body, contentType),
    headers: JSON.parse(headers),
    queries: JSON.parse(queries),
    file: file ? JSON.parse(file) : undefined,
  };
}

function selectEvents(sql: Sql) {
  return sql
    .selectFrom("events")
    .select(["seq", "source", "event_id as eventId", "type", "subject", "version", "actor"])
    .select(["occurred_at as occurredAt", "correlation_id as correlationId", "received_at as receivedAt"])
    .select(["duplicate_of as duplicateOf", "content_type as contentType", ...PAYLOAD_GONE_COLUMNS])
    .select(raw<number>`length(body)`.as("size"));
}

function selectVerdicts(sql: Sql, seq: number) {
  return sql
    .selectFrom("verdicts")
    .select(["route", "verdict", "detail", "job_id as firstJobId"])
    .where("event_seq", "=", seq)
    .orderBy("route");
}
