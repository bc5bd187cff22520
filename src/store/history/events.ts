import { type Expression, type InferResult, sql as raw, type SqlBool } from "kysely";
import { Problem } from "../../core/problem.ts";
import type { Sql } from "../engine.ts";
import type { StoredTrigger } from "../queue.ts";
import type { PayloadFate } from "../schema/index.ts";
import { beyond, type Page, type PageRequest, toPage } from "./page.ts";

/** Every condition that is given must hold. */
export interface EventFilter {
  source?: string | undefined;
  eventId?: string | undefined;
  correlationId?: string | undefined;
}

export type EventRecord = InferResult<ReturnType<typeof selectEvents>>[number];
export type VerdictRecord = InferResult<ReturnType<typeof selectVerdicts>>[number];

export class EventRecords {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async list({ source, eventId, correlationId }: EventFilter, page: PageRequest): Promise<Page<EventRecord>> {
    let query = selectEvents(this.#sql).where((row) => row.and({ source, correlation_id: correlationId }));
    if (eventId !== undefined) {
      const firsts = this.#sql.selectFrom("events").select("seq").where(withEventId(eventId));
      const duplicates = this.#sql.selectFrom("events").select("seq").where("duplicate_of", "in", firsts);
      query = query.where("seq", "in", firsts.unionAll(duplicates));
    }
    const rows = await query
      .where("seq", ...beyond(page))
      .orderBy("seq", page.order)
      .limit(page.limit + 1)
      .execute();
    return toPage(rows, page, (event) => event.seq);
  }

  find(seq: number): Promise<EventRecord | undefined> {
    return selectEvents(this.#sql).where("seq", "=", seq).executeTakeFirst();
  }

  /** The source's latest event with this id, and then the later ones of the subject that are no duplicates. */
  async ofSubjectFrom(source: string, eventId: string, subject: string): Promise<EventRecord[]> {
    const events = selectEvents(this.#sql).where(raw`source || ''`, "=", source).orderBy(raw`seq + 0`);
    const first = (await events.where(withEventId(eventId)).execute()).at(-1);
    if (!first) return [];
    const later = events.where(withSubject(this.#sql, subject, first.seq)).where("duplicate_of", "is", null);
    return [first, ...(await later.where(raw`seq + 0`, ">", first.seq).execute())];
  }

  /** Why the event made no job, for each route on which it made none. */
  verdicts(seq: number): Promise<VerdictRecord[]> {
    return selectVerdicts(this.#sql, seq).execute();
  }

  /** Rejects with the problem `payload-gone` once the payload has been removed. */
  trigger(seq: number): Promise<StoredTrigger | undefined> {
    return this.#sql
      .selectFrom("events")
      .select(["body", "content_type as contentType", "headers", "queries", "file", ...GONE])
      .where("seq", "=", seq)
      .executeTakeFirst()
      .then(unlessGone);
  }
}

export const GONE = ["payload_gone as payloadGone", "payload_gone_at as payloadGoneAt"] as const;

const CAUSES: Record<PayloadFate, string> = {
  expired: "was removed at the end of its retention period",
  erased: "was erased on request",
};

/** What is left of a removed payload must never pass for an empty one. */
export function unlessGone(
  row: (StoredTrigger & Pick<EventRecord, "payloadGone" | "payloadGoneAt">) | undefined,
): StoredTrigger | undefined {
  if (!row) return undefined;
  const { payloadGone, payloadGoneAt, ...trigger } = row;
  if (payloadGone === null) return trigger;
  throw new Problem({
    code: "payload-gone",
    status: 410,
    problem: `The payload ${CAUSES[payloadGone]}, at ${new Date(payloadGoneAt ?? 0).toISOString()}.`,
    mend: "The event's trace still says what became of it. For its content, ask the sender.",
  });
}

/** Finds the events with this id that are not duplicates. Only those are in the index of ids. */
export function withEventId(eventId: string): Expression<SqlBool> {
  return raw`(event_id = ${eventId} and duplicate_of is null)`;
}

/** Names every stretch of events from `fromSeq` on, which SQLite's index of subjects begins with. */
export function withSubject(sql: Sql, subject: string, fromSeq?: number) {
  const end = (which: "min" | "max") => sql.selectFrom("events").select(({ fn }) => fn[which]("seq").as("seq"));
  const start = fromSeq === undefined ? end("min") : raw`cast(${fromSeq} as bigint)`;
  return raw<boolean>`(subject = ${subject} and seq / 512 in (
    with recursive stretches (n) as (select ${start} / 512 union all select n + 1 from stretches where n < ${end("max")} / 512)
    select n from stretches))`;
}

function selectEvents(sql: Sql) {
  return sql
    .selectFrom("events")
    .select(["seq", "source", "event_id as eventId", "type", "subject", "version", "actor"])
    .select(["occurred_at as occurredAt", "correlation_id as correlationId", "received_at as receivedAt"])
    .select(["duplicate_of as duplicateOf", "content_type as contentType", ...GONE])
    .select(raw<number>`length(body)`.as("size"));
}

function selectVerdicts(sql: Sql, seq: number) {
  return sql
    .selectFrom("verdicts")
    .select(["route", "verdict", "detail", "job_id as firstJobId"])
    .where("event_seq", "=", seq)
    .orderBy("route");
}
