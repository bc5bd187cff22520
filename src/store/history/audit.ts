import { type InferResult, sql as raw } from "kysely";
import type { AuditedAction } from "../../core/audit.ts";
import type { JobState } from "../../core/job.ts";
import { type Sql, StoreRecords } from "../backend.ts";
import { type PageRequest, type RecordPage, readPage } from "../paging.ts";
import type { RowOf } from "../schema/index.ts";

type AuditRecord = InferResult<ReturnType<typeof selectEntries>>[number];
type AuditJobRecord = InferResult<ReturnType<typeof selectAuditJobs>>[number];

export class AuditRecords extends StoreRecords {
  /** Audits an action that changes nothing else in the store. */
  async record(entry: AuditedAction): Promise<void> {
    await this.backend.transact((sql, now) => writeAuditEntry(sql, now, entry));
  }

  list(page: PageRequest): Promise<RecordPage<AuditRecord>> {
    return readPage(selectEntries(this.sql), "id", page, (entry) => entry.id);
  }

  find(id: number): Promise<AuditRecord | undefined> {
    return selectEntries(this.sql).where("id", "=", id).executeTakeFirst();
  }

  /** The dead letters that an audited decision selected, each with what became of it. */
  jobs(auditId: number, page: PageRequest): Promise<RecordPage<AuditJobRecord>> {
    return readPage(selectAuditJobs(this.sql).where("audit_id", "=", auditId), "job_id", page, (job) => job.jobId);
  }

  /** How many of the jobs that an audited reprocessing made are in each state. */
  async newJobs(auditId: number): Promise<Partial<Record<JobState, number>>> {
    const rows = await this.sql
      .selectFrom("audit_jobs")
      .select((row) => [jobColumn(this.sql, "new_job_id", "state").as("state"), row.fn.countAll<number>().as("count")])
      .where("audit_id", "=", auditId)
      .groupBy("state")
      .execute();
    return Object.fromEntries(rows.flatMap(({ state, count }) => (state ? [[state, count]] : [])));
  }

  /** How many jobs of each route an audited decision changed. */
  async movedByRoute(auditId: number): Promise<{ route: string; count: number }[]> {
    const rows = await this.sql
      .selectFrom("audit_jobs")
      .select((row) => [jobColumn(this.sql, "job_id", "route").as("route"), row.fn.countAll<number>().as("count")])
      .where("audit_id", "=", auditId)
      .where("skipped_because", "is", null)
      .groupBy("route")
      .execute();
    return rows.flatMap(({ route, count }) => (route === null ? [] : { route, count }));
  }

  /** The commonest causes for which an audited decision skipped dead letters. */
  skippedBecause(auditId: number, limit: number): Promise<{ cause: string; count: number }[]> {
    return this.sql
      .selectFrom("audit_jobs")
      .select((row) => ["skipped_because as cause", row.fn.countAll<number>().as("count")])
      .where("audit_id", "=", auditId)
      .where("skipped_because", "is not", null)
      .$narrowType<{ cause: string }>()
      .groupBy("skipped_because")
      .orderBy("count", "desc")
      .limit(limit)
      .execute();
  }
}

function selectEntries(sql: Sql) {
  return sql
    .selectFrom("audit")
    .select(["id", "at", "actor", "action", "reason", "selection", "count", "skipped"])
    .select(["request_id as requestId", "repeat_of as repeatOf"]);
}

function selectAuditJobs(sql: Sql) {
  return sql
    .selectFrom("audit_jobs")
    .leftJoin("events", (join) => join.on("events.seq", "=", jobColumn(sql, "job_id", "event_seq")))
    .select(["job_id as jobId", "skipped_because as skippedBecause"])
    .select(raw<string>`coalesce(events.correlation_id, audit_jobs.correlation_id, '')`.as("correlationId"))
    .select(["new_job_id as newJobId", jobColumn(sql, "new_job_id", "state").as("newJobState")]);
}

/**
 * One column of the job whose id is in the column `id`, or null once retention has removed the job. It is a subquery
 * because SQLite would read every job for an outer or grouped join with the view `jobs`.
 */
function jobColumn<Column extends keyof RowOf<"jobs">>(sql: Sql, id: "job_id" | "new_job_id", column: Column) {
  const job = sql.selectFrom("jobs").select(column).where("id", "=", raw.ref<number>(id));
  return raw<RowOf<"jobs">[Column] | null>`${job}`;
}

/** Adds an entry to the audit log, and gives its id. Call it in the transaction that makes the change. */
export async function writeAuditEntry(
  sql: Sql,
  now: number,
  { selection, ...entry }: AuditedAction,
  counts = { count: 1, skipped: 0 },
): Promise<number> {
  const { id } = await sql
    .insertInto("audit")
    .values({ ...entry, ...counts, at: now, selection: JSON.stringify(selection), request_digest: "" })
    .returning("id")
    .executeTakeFirstOrThrow();
  return id;
}
