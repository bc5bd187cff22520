import { sql as raw } from "kysely";
import { SAME_CONTENT_MS } from "../../core/identity.ts";
import { StoreRecords } from "../backend.ts";
import { withEventId } from "./events.ts";

/** An effect's history can be of any length. A trace shows this much of it. */
const MAX_EFFECT_ENTRIES = 200;

/** What a trace shows beyond an event and its jobs: duplicates, conflicts, decisions and effects. */
export class TraceRecords extends StoreRecords {
  async duplicates(seq: number): Promise<{ count: number; lastAt: number | null }> {
    return this.sql
      .selectFrom("events")
      .select(({ fn }) => [fn.countAll<number>().as("count"), fn.max("received_at").as("lastAt")])
      .where("duplicate_of", "=", seq)
      .executeTakeFirstOrThrow();
  }

  /**
   * The earlier event whose id, or else whose content, made this event a conflict. Undefined once that event has been
   * removed.
   */
  async conflictingEvent(seq: number): Promise<number | undefined> {
    const events = this.sql.selectFrom("events");
    const event = await events
      .select(["source", "event_id", "id_scope", "digest", "received_at"])
      .where("seq", "=", seq)
      .executeTakeFirst();
    if (!event) return undefined;

    // `+ 0` makes the planner use the index of ids or of contents, and not walk all events by `seq`.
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

  /** The decisions that changed this job. */
  decisions(jobId: number) {
    return this.sql
      .selectFrom("audit_jobs")
      .innerJoin("audit", "audit.id", "audit_id")
      .select(["at", "actor", "action", "reason", "new_job_id as newJobId"])
      .where("job_id", "=", jobId)
      .where("skipped_because", "is", null)
      .execute();
  }

  /** The history of the effects that these owners claimed, or that have one of these keys. */
  effects(owners: string[], keys: string[]) {
    const owned = this.sql
      .selectFrom("effect_history")
      .select(["scope", "key"])
      .where(raw<boolean>`action = 'claimed'`)
      .where((row) => row.or(owners.map((owner) => row("owner", "=", owner))));
    const keyed = this.sql.selectFrom("effects").select(["scope", "key"]).where("key", "in", keys);
    // The union is wrapped in a subquery, or SQLite would read all of `effect_history`.
    const named = this.sql.selectFrom((owners.length > 0 ? owned.union(keyed) : keyed).as("named")).selectAll();
    return this.sql
      .selectFrom("effect_history")
      .select(["scope", "key", "at", "action", "owner", "actor"])
      .where(raw<boolean>`(scope, key) in ${named}`)
      .orderBy(raw`id + 0`)
      .limit(MAX_EFFECT_ENTRIES)
      .execute();
  }
}
