// The queries with which the overview and alerts find jobs that are late, failing, in doubt or dead-lettered.

import { sql as raw } from "kysely";
import type { DeadLetterReason } from "../../core/job.ts";
import { StoreRecords } from "../backend.ts";
import { JOB_SQL } from "../schema/index.ts";

/** The most jobs that one of these queries reads, however long the backlog is. */
export const MAX_JOBS_READ = 1_000;

const ENDS_AT = raw.raw<number>(JOB_SQL.endsAt);
const HAS_EXPIRY = raw<boolean>`state = 'queued' and ${ENDS_AT} > 0`;
const IS_DELAYED = raw.raw<boolean>(JOB_SQL.isDelayed);
const IS_READY = raw.raw<boolean>(JOB_SQL.isReady);
const IS_DEAD = raw.raw<boolean>(JOB_SQL.isDead);
const AWAITS_LOOKUP = raw<boolean>`wait like '%"for":"lookup"%'`;

const FAILED = ["transient", "unknown", "permanent"] as const;
/** No index leads from a route to its failures, so only the attempts of the newest jobs are searched. */
const ATTEMPTS_SEARCHED = 5_000;

/** The job that has been queued, or under way, for longest. */
export interface OldestJob {
  jobId: number;
  attempts: number;
  since: number;
}

/** The dead letters of one route that have one reason. */
export interface DeadLetterGroupRecord {
  route: string;
  reason: DeadLetterReason;
  count: number;
  /** When the oldest and the newest of the jobs were dead-lettered. */
  oldestAt: number;
  newestAt: number;
}

/** A job that has failed and is to be tried again, or is being tried again. */
export interface RetriedJob {
  jobId: number;
  isUnderWay: boolean;
  /** Includes an attempt that is under way. */
  attempts: number;
  firstFailedAt: number;
  firstStatus: number | null;
  /** When the job's last attempt ended, or when the current one began. */
  updatedAt: number;
  detail: string | null;
}

/** A job in doubt whose route's lookup has not yet found out whether the call took effect. */
interface JobInDoubt {
  jobId: number;
  calledAt: number;
  detail: string | null;
}

/** Finds the open jobs that are late or stuck. No query here reads ended jobs or a whole backlog. */
export class BacklogRecords extends StoreRecords {
  /**
   * The jobs being retried, oldest first. No index holds just those, so this reads the first jobs of three indexes:
   * queued jobs with a deadline, delayed jobs and processing jobs.
   */
  async retried(route: string): Promise<RetriedJob[]> {
    const jobs = this.sql
      .selectFrom("open_jobs")
      .select(["id", "state", "attempts", "updated_at", "detail"])
      .where("route", "=", route)
      .limit(MAX_JOBS_READ);
    const candidates = [
      jobs.where(HAS_EXPIRY).orderBy(ENDS_AT),
      jobs.where(IS_DELAYED).orderBy("due_at"),
      jobs.where("state", "=", "processing").where("wait", "is", null).orderBy("id"),
    ];
    const found = new Map<number, RetriedJob>();
    for (const some of candidates) {
      const rows = await this.sql
        .selectFrom(some.as("job"))
        .innerJoin("attempts as first", (join) => join.onRef("job_id", "=", "job.id").on("number", "=", 1))
        .select(["job.id as jobId", "job.state", "job.attempts", "job.updated_at as updatedAt", "job.detail"])
        .select(["first.ended_at as firstFailedAt", "first.status as firstStatus"])
        .where("first.outcome", "in", ["transient", "unknown"])
        .execute();
      for (const { state, ...job } of rows) found.set(job.jobId, { ...job, isUnderWay: state === "processing" });
    }
    return [...found.values()].sort((a, b) => a.jobId - b.jobId);
  }

  /** The jobs in doubt that wait for their route's lookup, and whose deadline is after `time`, oldest first. */
  async inDoubt(route: string, time: number): Promise<JobInDoubt[]> {
    const rows = await this.sql
      .selectFrom("open_jobs")
      .innerJoin("attempts", (join) =>
        join.onRef("job_id", "=", "open_jobs.id").onRef("number", "=", "open_jobs.attempts"),
      )
      .select(["open_jobs.id as jobId", "started_at as calledAt", "open_jobs.detail"])
      .where("route", "=", route)
      .where("state", "=", raw.lit("waiting"))
      .where(AWAITS_LOOKUP)
      .where("deadline_at", ">", time)
      .limit(MAX_JOBS_READ)
      .execute();
    return rows.sort((a, b) => a.calledAt - b.calledAt);
  }

  /** The job that would be claimed next, and since when it has been queued. */
  nextReady(route: string): Promise<{ jobId: number; since: number } | undefined> {
    return this.sql
      .selectFrom("open_jobs")
      .select(["id as jobId", "updated_at as since"])
      .where("route", "=", route)
      .where(IS_READY)
      .orderBy("priority", "desc")
      .orderBy("id")
      .limit(1)
      .executeTakeFirst();
  }

  /** The jobs that still wait for their outcome, though their deadline was before `time`. */
  async overdue(route: string, time: number): Promise<{ count: number; jobId: number; since: number } | undefined> {
    const found = await this.sql
      .selectFrom("open_jobs")
      .select(({ fn }) => [
        fn.countAll<number>().as("count"),
        fn.min("id").as("jobId"),
        fn.min<number>("deadline_at").as("since"),
      ])
      .where((job) => job.and({ route, state: "waiting" }))
      .where("deadline_at", "<", time)
      .executeTakeFirstOrThrow();
    return found.count > 0 ? found : undefined;
  }

  oldestQueued(route: string): Promise<OldestJob | undefined> {
    const indexKey = raw`(route, state, id)`;
    return this.sql
      .selectFrom("open_jobs")
      .select(["id as jobId", "attempts", "created_at as since"])
      .where(indexKey, ">", raw`(${route}, 'queued', 0)`)
      .where(indexKey, "<", raw`(${route}, 'queued', ${Number.MAX_SAFE_INTEGER})`)
      .orderBy("route")
      .orderBy("state")
      .orderBy("id")
      .limit(1)
      .executeTakeFirst();
  }

  /** The processing or waiting job whose attempt began first. */
  oldestUnderWay(route: string): Promise<OldestJob | undefined> {
    return this.sql
      .selectFrom("open_jobs")
      .leftJoin("attempts as attempt", (join) =>
        join.onRef("job_id", "=", "id").onRef("number", "=", "open_jobs.attempts"),
      )
      .select((row) => ["id as jobId", "open_jobs.attempts", row.fn.coalesce("started_at", "updated_at").as("since")])
      .where("route", "=", route)
      .where("state", "in", ["processing", "waiting"])
      .orderBy("since")
      .limit(1)
      .executeTakeFirst();
  }

  /** Counts the dead letters by route and reason. This reads one index entry for each dead letter. */
  deadLetterGroups(): Promise<DeadLetterGroupRecord[]> {
    return this.sql
      .selectFrom("open_jobs")
      .select(({ fn }) => [
        "route",
        "reason",
        fn.countAll<number>().as("count"),
        fn.min("updated_at").as("oldestAt"),
        fn.max("updated_at").as("newestAt"),
      ])
      .where(IS_DEAD)
      .$narrowType<{ reason: DeadLetterReason }>()
      .groupBy(["route", "reason"])
      .orderBy("route")
      .orderBy("reason")
      .execute();
  }

  newestDeadLetters({ route, reason }: Pick<DeadLetterGroupRecord, "route" | "reason">, limit: number) {
    return this.sql
      .selectFrom("open_jobs")
      .select(["id as jobId", "attempts", "detail"])
      .where(IS_DEAD)
      .where((row) => row.and({ route, reason }))
      .orderBy("updated_at", "desc")
      .limit(limit)
      .execute();
  }
}

/**
 * Finds the job that an alert gives as an example. No query here reads a key, a body or a reply, since alerts are sent
 * to outside systems.
 */
export class AlertExamples extends StoreRecords {
  /** The job, with its latest attempt that failed or is still pending. */
  job(id: number) {
    return this.sql
      .selectFrom("jobs")
      .leftJoin("attempts as attempt", (join) =>
        join.onRef("job_id", "=", "id").on("outcome", "in", [...FAILED, "pending"]),
      )
      .select(["id", "event_seq as eventSeq", "jobs.attempts", "reason", "jobs.detail"])
      .select(["run_id as runId", "attempt.detail as attemptDetail"])
      .where("id", "=", id)
      .orderBy("number", "desc")
      .limit(1)
      .executeTakeFirst();
  }

  /** The id of a recent job of the route with an attempt that failed. */
  async lastFailed(route: string): Promise<number | undefined> {
    const recent = this.sql
      .selectFrom("attempts")
      .select(["job_id", "outcome"])
      .orderBy("job_id", "desc")
      .limit(ATTEMPTS_SEARCHED);
    const found = await this.sql
      .selectFrom(recent.as("recent"))
      .select("job_id")
      .where("outcome", "in", FAILED)
      .where((row) => row(row.selectFrom("jobs").select("route").whereRef("id", "=", "job_id"), "=", route))
      .orderBy("job_id", "desc")
      .limit(1)
      .executeTakeFirst();
    return found?.job_id;
  }
}
