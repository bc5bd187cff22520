import type { Sql } from "../engine.ts";

const FAILED = ["transient", "unknown", "permanent"] as const;
/** No index leads from a route to its failures, so only the attempts of the newest jobs are searched. */
const ATTEMPTS_SEARCHED = 5_000;

/** The job that an alert names as an example. None of this reads a key, a body or a reply. */
export class AlertExamples {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** With its latest attempt that failed or is still open. */
  job(id: number) {
    return this.#sql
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
    const recent = this.#sql
      .selectFrom("attempts")
      .select(["job_id", "outcome"])
      .orderBy("job_id", "desc")
      .limit(ATTEMPTS_SEARCHED);
    const found = await this.#sql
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
