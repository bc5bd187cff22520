import { sql as raw } from "kysely";
import {
  type EarlierJob,
  isSameJson,
  type KeyWindow,
  type Recognition,
  recognise,
  SAME_CONTENT_MS,
} from "../../core/identity.ts";
import { NO_MEMORY, type SubjectMemory } from "../../core/subject.ts";
import { keyHolders } from "../decisions/keys.ts";
import type { Engine, Sql } from "../engine.ts";
import { withEventId } from "../history/events.ts";
import type { NewEvent } from "../queue.ts";
import { isUntried, readMemory } from "../remembered.ts";

/** What `accept` would find for an event on one route. */
export interface RouteMemory {
  subject: SubjectMemory;
  /** The subject's latest job, if it is queued and has not been attempted. */
  untriedJobId: number | null;
  /** When the first of the events that its latest job stands for came. */
  waitingSince: number | null;
  /** The job that holds the key. */
  keyHolder: EarlierJob | null;
  /** By the store's clock. */
  now: number;
}

type HeldKey = KeyWindow & { value: string };

/** Reads what the gates remember, to explain a verdict. It changes nothing. */
export class MemoryRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** What `accept` would make of the event, by the `seq` of the earlier one. `routes` are those that it would reach. */
  recognise(event: NewEvent, routes: string[]): Promise<Recognition<{ seq: number }>> {
    const { source, eventId, idScope, dedupeMs, digest } = event;
    return this.#engine.transact([], async (sql, now) => {
      const recent = sql
        .selectFrom("events")
        .where("source", "=", source)
        .where("received_at", ">", now - (dedupeMs ?? SAME_CONTENT_MS));
      if (dedupeMs === null) {
        const alike = recent.select("seq").where("digest", "=", digest).where("by_content", "is not", null);
        return recognise(event, { withId: undefined, withContent: await alike.executeTakeFirst(), hasFailed: false });
      }
      const withId = recent.where(withEventId(eventId)).where("id_scope", "=", idScope);
      const isSame = raw<boolean>`coalesce(digest = ${digest}, payload_gone is not null or body = ${event.body})`;
      const first = withId.select("seq").orderBy(raw`seq + 0`).limit(1);
      const latestJobs = withId
        .innerJoin("jobs", "event_seq", "seq")
        .select(({ fn }) => fn.max("id").as("id"))
        .where(raw`route || ''`, "in", routes)
        .groupBy("route");
      const failed = sql.selectFrom("jobs_without_effect").select("id").where("id", "in", latestJobs);
      const earliest = await first.select("body").executeTakeFirst();
      const isRepeat = digest === null || isSameJson(earliest?.body, event.body);
      return recognise(event, {
        withId: await withId.select("seq").orderBy(raw`seq + 0`, "desc").limit(1).executeTakeFirst(),
        withContent: isRepeat ? earliest : await first.where(isSame).executeTakeFirst(),
        hasFailed: routes.length > 0 && (await failed.executeTakeFirst()) !== undefined,
      });
    });
  }

  onRoute(route: string, subject: string | undefined, key: HeldKey | undefined): Promise<RouteMemory> {
    return this.#engine.transact([], async (sql, now) => {
      const ofSubject = subject === undefined ? undefined : await findSubject(sql, route, subject);
      const holder = key && (await keyHolders(sql, route, [key.value], key, now)).get(key.value);
      return {
        subject: ofSubject ? readMemory(ofSubject) : NO_MEMORY,
        untriedJobId: ofSubject && isUntried(ofSubject) ? ofSubject.job_id : null,
        waitingSince: ofSubject?.waiting_since ?? null,
        keyHolder: holder ?? null,
        now,
      };
    });
  }
}

function findSubject(sql: Sql, route: string, subject: string) {
  return sql
    .selectFrom("subjects")
    .leftJoin("jobs", "jobs.id", "job_id")
    .select(["version", "last_values", "job_times", "waiting_since", "job_id", "state", "attempts", "requeued_from"])
    .where("subjects.route", "=", route)
    .where("subject", "=", subject)
    .executeTakeFirst();
}
