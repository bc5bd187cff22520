import { sql as raw } from "kysely";
import { SAME_CONTENT_MS } from "../../core/identity.ts";
import type { Sql } from "../engine.ts";
import { withEventId } from "./events.ts";

/** More than a person reads, of anything that one event or job can have any number of. */
const MAX_EFFECT_ENTRIES = 200;

/** What is connected with an event or a job, beyond its own rows. */
export class TraceRecords {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async duplicates(seq: number): Promise<{ count: number; lastAt: number | null }> {
    return this.#sql
      .selectFrom("events")
      .select(({ fn }) => [fn.countAll<number>().as("count"), fn.max("received_at").as("lastAt")])
      .where("duplicate_of", "=", seq)
      .executeTakeFirstOrThrow();
  }

  /** The earlier event that made this one a conflict, by its id or else by its content, unless that has left the history. */
  async resembled(seq: number): Promise<number | undefined> {
    const events = this.#sql.selectFrom("events");
    const event = await events
      .select(["source", "event_id", "id_scope", "digest", "received_at"])
      .where("seq", "=", seq)
      .executeTakeFirst();
    if (!event) return undefined;

    // Adding 0 keeps the planner on the index of ids or of contents, and off a walk through all events.
    const earlier = events.select("seq").where("source", "=", event.source).where(raw`seq + 0`, "<", seq).limit(1);
    const withId = earlier
      .where(withEventId(event.event_id))
      .where("id_scope", "=", event.id_scope)
      .where("by_content", "is", null)
      .orderBy(raw`seq + 0`, "desc");
    const withContent = earlier
      .where("digest", "=", event.digest)
      .where("by_content", "is not", null)
      .where("received_at", ">", event.received_at - SAME_CONTENT_MS)
      .orderBy(raw`seq + 0`);
    return ((await withId.executeTakeFirst()) ?? (await withContent.executeTakeFirst()))?.seq;
  }

  /** The decisions that moved a dead letter. */
  decisions(jobId: number) {
    return this.#sql
      .selectFrom("audit_jobs")
      .innerJoin("audit", "audit.id", "audit_id")
      .select(["at", "actor", "action", "reason", "new_job_id as newJobId"])
      .where("job_id", "=", jobId)
      .where("skipped_because", "is", null)
      .execute();
  }

  /** The history of the effects that these owners claimed, or that have one of these keys. */
  effects(owners: string[], keys: string[]) {
    const owned = this.#sql
      .selectFrom("effect_history")
      .select(["scope", "key"])
      .where(raw<boolean>`action = 'claimed'`)
      .where((row) => row.or(owners.map((owner) => row("owner", "=", owner))));
    const keyed = this.#sql.selectFrom("effects").select(["scope", "key"]).where("key", "in", keys);
    // Given a union directly, SQLite would read the whole history.
    const named = this.#sql.selectFrom((owners.length > 0 ? owned.union(keyed) : keyed).as("named")).selectAll();
    return this.#sql
      .selectFrom("effect_history")
      .select(["scope", "key", "at", "action", "owner", "actor"])
      .where(raw<boolean>`(scope, key) in ${named}`)
      .orderBy(raw`id + 0`)
      .limit(MAX_EFFECT_ENTRIES)
      .execute();
  }
}
