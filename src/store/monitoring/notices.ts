import { randomUUID } from "node:crypto";
import { type Sql, StoreRecords } from "../backend.ts";
import { raiseMark, readMark } from "../marks.ts";
import type { RowOf } from "../schema/index.ts";

export type NoticeKind = "fired" | "cleared";

export type NoticeRecord = ReturnType<typeof fromRow>;
export type ClaimedNotice = RowOf<"notices"> & { ageMs: number };

export type NoticeResult =
  | { state: "delivered" | "abandoned"; error: string | null }
  | { state: "pending"; error: string | null; retryInMs: number };

export interface ChannelHealth {
  state: "unused" | "working" | "failing";
  lastDeliveredAt: number | null;
  failingSince: number | null;
  error: string | null;
}

/**
 * A failed test of a channel is stored as an abandoned notice with no alert. It is deleted when a message next reaches
 * the channel.
 */
const FAILED_TEST = { alert_id: 0, kind: "fired", state: "abandoned", attempts: 1 } as const;

const deliveredMark = (channel: string) => `last-notice/${channel}`;

/**
 * A notice is one message about one alert to one channel. The notices of alerts with the same key (the same cause) are
 * sent in order: fired, cleared, fired again. Those of other alerts do not wait for them, so a notice that the receiver
 * keeps refusing silences no other alert.
 */
export class NoticeRecords extends StoreRecords {
  /** How many notices wait, for each channel that has any. */
  async pending(): Promise<Map<string, number>> {
    const rows = await this.sql
      .selectFrom("notices")
      .select(({ fn }) => ["channel", fn.countAll<number>().as("count")])
      .where("state", "=", "pending")
      .groupBy("channel")
      .execute();
    return new Map(rows.map(({ channel, count }) => [channel, count]));
  }

  /** Leases the channel's next notice, or says how long it is until that is due. */
  claim(channel: string, leaseMs: number): Promise<ClaimedNotice | { dueInMs: number } | undefined> {
    return this.backend.transact(async (sql, now) => {
      const firstOfEachKey = sql
        .selectFrom("notices as waiting")
        .innerJoin("alerts", "alerts.id", "waiting.alert_id")
        .select(({ fn }) => fn.min("waiting.id").as("id"))
        .where("waiting.state", "=", "pending")
        .where("waiting.channel", "=", channel)
        .groupBy("alerts.key");
      const next = await inState(sql, "pending", channel)
        .where("id", "in", firstOfEachKey)
        .orderBy("due_at")
        .orderBy("id")
        .executeTakeFirst();
      if (!next) return undefined;
      const dueInMs = (next.due_at ?? now) - now;
      if (dueInMs > 0) return { dueInMs };
      const claimed = await sql
        .updateTable("notices")
        .set({ attempts: next.attempts + 1, due_at: now + leaseMs })
        .where((row) => row.and({ id: next.id, attempts: next.attempts, state: "pending" }))
        .returningAll()
        .executeTakeFirst();
      return claimed ? { ...claimed, ageMs: now - claimed.created_at } : { dueInMs: leaseMs };
    });
  }

  settle({ id, channel, attempts, failed_at }: ClaimedNotice, result: NoticeResult): Promise<void> {
    const { state, error } = result;
    return this.backend.transact(async (sql, now) => {
      const hasFailed = state !== "delivered" && error !== null;
      await sql
        .updateTable("notices")
        .set({ state, error, failed_at: failed_at ?? (hasFailed ? now : null) })
        .set(result.state === "pending" ? { due_at: now + result.retryInMs } : { due_at: null, ended_at: now })
        .where((row) => row.and({ id, attempts, state: "pending" }))
        .execute();
      if (state === "delivered") await recordDelivery(sql, channel, now);
    });
  }

  async abandon(channel: string, error: string): Promise<void> {
    await this.backend.transact((sql, now) =>
      sql
        .updateTable("notices")
        .set({ state: "abandoned", error, due_at: null, failed_at: null, ended_at: now })
        .where((row) => row.and({ state: "pending", channel }))
        .execute(),
    );
  }

  /** Records the result of a channel's test. `error` is null if the test message got through. */
  recordTest(channel: string, error: string | null): Promise<void> {
    return this.backend.transact(async (sql, now) => {
      if (error === null) return recordDelivery(sql, channel, now);
      const failedAt = (await forgetFailedTest(sql, channel)) ?? now;
      const times = { created_at: now, failed_at: failedAt, ended_at: now };
      await sql
        .insertInto("notices")
        .values({ ...FAILED_TEST, ...times, uuid: randomUUID(), channel, error })
        .execute();
    });
  }

  /**
   * A channel is failing while a notice waits to be retried, or if a notice was abandoned or a test failed since its
   * last delivery.
   */
  async health(channel: string): Promise<ChannelHealth> {
    const { sql } = this;
    const [lastDeliveredAt = null, oldest, abandoned] = await Promise.all([
      readMark(sql, deliveredMark(channel)),
      inState(sql, "pending", channel).where("failed_at", "is not", null).orderBy("failed_at").executeTakeFirst(),
      inState(sql, "abandoned", channel).orderBy("id", "desc").executeTakeFirst(),
    ]);
    const isLatest =
      abandoned?.alert_id === FAILED_TEST.alert_id || (abandoned?.ended_at ?? 0) > (lastDeliveredAt ?? 0);
    const failed = [oldest, isLatest ? abandoned : undefined].find((notice) => notice?.failed_at && notice.error);
    if (failed) return { state: "failing", lastDeliveredAt, failingSince: failed.failed_at, error: failed.error };
    return { state: lastDeliveredAt === null ? "unused" : "working", lastDeliveredAt, failingSince: null, error: null };
  }
}

export async function noticesOf(sql: Sql, alertIds: number[]): Promise<NoticeRecord[]> {
  const rows = await sql.selectFrom("notices").selectAll().where("alert_id", "in", alertIds).orderBy("id").execute();
  return rows.map(fromRow);
}

async function recordDelivery(sql: Sql, channel: string, now: number): Promise<void> {
  await raiseMark(sql, deliveredMark(channel), now);
  await forgetFailedTest(sql, channel);
}

/**
 * Deletes the record of the channel's failed test, if there is one, and gives the time at which its tests began to
 * fail.
 */
async function forgetFailedTest(sql: Sql, channel: string): Promise<number | null | undefined> {
  const tests = sql.deleteFrom("notices").where((row) => row.and({ alert_id: FAILED_TEST.alert_id, channel }));
  return (await tests.returning("failed_at").executeTakeFirst())?.failed_at;
}

function inState(sql: Sql, state: RowOf<"notices">["state"], channel: string) {
  return sql
    .selectFrom("notices")
    .selectAll()
    .where((row) => row.and({ state, channel }))
    .limit(1);
}

function fromRow({ uuid, alert_id, channel, kind, state, attempts, error, due_at, ended_at }: RowOf<"notices">) {
  const deliveredAt = state === "delivered" ? ended_at : null;
  return { id: uuid, alertId: alert_id, channel, kind, state, attempts, error, nextAttemptAt: due_at, deliveredAt };
}
