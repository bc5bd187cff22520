import { randomUUID } from "node:crypto";
import type { DeadLetterReason } from "../../core/job.ts";
import { type Sql, StoreRecords } from "../backend.ts";
import type { OperatorRequest } from "../control/pauses.ts";
import { writeAuditEntry } from "../history/audit.ts";
import { type PageRequest, type RecordPage, readPage } from "../paging.ts";
import type { RowOf } from "../schema/index.ts";
import { type NoticeKind, type NoticeRecord, noticesOf } from "./notices.ts";

export type ClearedBecause = NonNullable<RowOf<"alerts">["cleared_because"]>;

/** What an alert says. It is revised while the alert is firing, and holds no secret and no part of a payload. */
export interface AlertContent {
  rule: string;
  type: string;
  source: string | null;
  route: string | null;
  summary: string;
  facts: {
    stage: "intake" | "queue" | "delivery" | "review" | "storage" | "monitoring";
    since: number;
    jobId: number | null;
    eventSeq: number | null;
    runId: string | null;
    retries: number | null;
    error: string | null;
    reason: DeadLetterReason | null;
    queue: { queued: number; underWay: number; deadLetters: number };
  };
  /** The path of the console's page for what the alert is about, such as a route or its dead letters. */
  path: string;
  needsAction: boolean;
  owner: string | null;
  respondWithinMs: number | null;
  /**
   * The names of all alert rules that match the alert's cause. An alert stored by format 1 lacks this field and those
   * below.
   */
  rules?: string[];
  /** The channels that have been notified of the alert. */
  told?: string[];
  clearAfterMs?: number;
  /** For an alert about dead letters, when the newest of them was made. */
  newestAt?: number | undefined;
}

export type AlertRecord = ReturnType<typeof fromRow>;
type AlertDetail = AlertRecord & { notices: NoticeRecord[] };

const FORGET_BATCH = 500;

export class AlertRecords extends StoreRecords {
  /**
   * Stores the alert with a notice for each channel, and gives its id. Does nothing if an alert with this key is firing
   * already.
   */
  fire(key: string, content: AlertContent, channels: string[]): Promise<number | undefined> {
    return this.backend.transact(async (sql, now) => {
      const fired = await sql
        .insertInto("alerts")
        .values({ key, content: JSON.stringify(content), fired_at: now })
        .onConflict((conflict) => conflict.doNothing())
        .returning("id")
        .executeTakeFirst();
      if (fired) await addNotices(sql, now, fired.id, "fired", channels);
      return fired?.id;
    });
  }

  /**
   * Changes a firing alert's content, and adds a notice for each of these channels. Does nothing if another node has
   * changed the alert since it was read.
   */
  async revise({ id, stored }: AlertRecord, content: AlertContent, channels: string[]): Promise<void> {
    const revised = JSON.stringify(content);
    if (revised === stored) return;
    await this.backend.transact(async (sql, now) => {
      const { numUpdatedRows } = await sql
        .updateTable("alerts")
        .set({ content: revised })
        .where((row) => row.and({ id, content: stored }))
        .where("cleared_at", "is", null)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0) await addNotices(sql, now, id, "fired", channels);
    });
  }

  /**
   * Clears the alert, and says whether it was still firing. If so, each channel that has a notice of it gets a
   * "cleared" notice too.
   */
  clear(id: number, because: ClearedBecause): Promise<boolean> {
    return this.backend.transact(async (sql, now) => {
      const cleared = await sql
        .updateTable("alerts")
        .set({ cleared_at: now, cleared_because: because })
        .where("id", "=", id)
        .where("cleared_at", "is", null)
        .returning("id")
        .executeTakeFirst();
      if (!cleared) return false;
      const channels = new Set((await noticesOf(sql, [id])).map(({ channel }) => channel));
      await addNotices(sql, now, id, "cleared", [...channels]);
      return true;
    });
  }

  /** Acknowledges the alert and gives it, if it exists. Only the first acknowledgement is recorded. */
  async acknowledge(id: number, request: OperatorRequest): Promise<AlertDetail | undefined> {
    await this.backend.transact(async (sql, now) => {
      const row = await sql
        .updateTable("alerts")
        .set({ acknowledged_at: now, acknowledged_by: request.actor })
        .where("id", "=", id)
        .where("acknowledged_at", "is", null)
        .returningAll()
        .executeTakeFirst();
      if (!row) return;
      const selection = { alert: String(id), rule: fromRow(row).rule };
      await writeAuditEntry(sql, now, { ...request, action: "acknowledge-alert", selection });
    });
    return this.find(id);
  }

  async find(id: number): Promise<AlertDetail | undefined> {
    const [alert] = await this.#withNotices(await this.#select().where("id", "=", id).execute());
    return alert;
  }

  async firing(): Promise<AlertRecord[]> {
    // Ordered by key, so that only the partial index of firing alerts is read.
    return (await this.#select().where("cleared_at", "is", null).orderBy("key").execute()).map(fromRow);
  }

  async list(state: AlertRecord["state"] | undefined, page: PageRequest): Promise<RecordPage<AlertDetail>> {
    const all = this.#select();
    const matching = state === undefined ? all : all.where("cleared_at", state === "firing" ? "is" : "is not", null);
    const { items, next } = await readPage(matching, "id", page, (alert) => alert.id);
    return { items: await this.#withNotices(items), next };
  }

  /** Removes a batch of the alerts that cleared this long ago, with their notices. Says whether there may be more. */
  forget(keepMs: number): Promise<boolean> {
    return this.backend.transact(async (sql, now) => {
      const old = sql
        .selectFrom("alerts")
        .select("id")
        .where("cleared_at", "<", now - keepMs)
        .limit(FORGET_BATCH);
      const removed = await sql.deleteFrom("alerts").where("id", "in", old).returning("id").execute();
      const ids = removed.map(({ id }) => id);
      if (ids.length > 0) await sql.deleteFrom("notices").where("alert_id", "in", ids).execute();
      return ids.length === FORGET_BATCH;
    });
  }

  #select() {
    return this.sql.selectFrom("alerts").selectAll();
  }

  async #withNotices(rows: RowOf<"alerts">[]): Promise<AlertDetail[]> {
    const ids = rows.map(({ id }) => id);
    const notices = ids.length > 0 ? await noticesOf(this.sql, ids) : [];
    return rows.map((row) => ({ ...fromRow(row), notices: notices.filter(({ alertId }) => alertId === row.id) }));
  }
}

async function addNotices(sql: Sql, now: number, alertId: number, kind: NoticeKind, channels: string[]): Promise<void> {
  if (channels.length === 0) return;
  const notice = { alert_id: alertId, kind, state: "pending", attempts: 0, created_at: now, due_at: now } as const;
  await sql
    .insertInto("notices")
    .values(channels.map((channel) => ({ ...notice, channel, uuid: randomUUID() })))
    .execute();
}

function fromRow(row: RowOf<"alerts">) {
  return {
    id: row.id,
    key: row.key,
    state: row.cleared_at === null ? ("firing" as const) : ("cleared" as const),
    ...(JSON.parse(row.content) as AlertContent),
    stored: row.content,
    firedAt: row.fired_at,
    clearedAt: row.cleared_at,
    clearedBecause: row.cleared_because,
    acknowledgedAt: row.acknowledged_at,
    acknowledgedBy: row.acknowledged_by,
  };
}
