// Counts over time, alerts, and the notices that tell of alerts.

import { generatedId, integer, nullable, type TableDefinition, text } from "./table.ts";

/** The step of this length, in milliseconds, that begins at this time, for the source or route of this name. */
const SLOT = { step: integer(), at: integer(), name: text() };

export const MONITORING_TABLES = {
  source_tallies: {
    columns: { ...SLOT, accepted: integer(), duplicates: integer(), refused: integer() },
    key: ["step", "at", "name"],
    withoutRowid: true,
  },
  route_tallies: {
    columns: {
      ...SLOT,
      /** Events that made a job, that were filtered, and whose key was a duplicate. */
      jobs: integer(),
      filtered: integer(),
      duplicates: integer(),
      /** Attempts that ended; those of them that led to another, that did not do the work, and that met a 429. */
      attempts: integer(),
      retries: integer(),
      failures: integer(),
      throttled: integer(),
      /** Jobs that ended. The loop breaker's are among the dead letters. */
      completed: integer(),
      dead_lettered: integer(),
      loops: integer(),
      /** First attempts, and the sum of their waits since acceptance. */
      starts: integer(),
      delay_ms: integer(),
      /** Columns named so hold the highest value, and not a sum. */
      max_delay_ms: integer(),
      max_backlog: integer(),
    },
    key: ["step", "at", "name"],
    withoutRowid: true,
  },
  marks: { columns: { name: text(), value: integer() }, key: ["name"], withoutRowid: true },
  alerts: {
    columns: {
      id: generatedId({ isNeverReused: true }),
      /** What it is about. Of the alerts with one key, at most one is firing. */
      key: text(),
      /** An `AlertContent`, as JSON. */
      content: text(),
      fired_at: integer(),
      cleared_at: nullable(integer()),
      cleared_because: nullable(text<"recovered" | "superseded" | "rule-removed">()),
      acknowledged_at: nullable(integer()),
      acknowledged_by: nullable(text()),
    },
    key: ["id"],
    indexes: { alerts_firing: { on: "key", where: "cleared_at is null", isUnique: true } },
  },
  /** What one channel is to be told of one alert. */
  notices: {
    columns: {
      id: generatedId(),
      /** What the receiver knows it by. Unlike `id`, it is not used again after a restore, or by another installation. */
      uuid: text(),
      alert_id: integer(),
      channel: text(),
      kind: text<"fired" | "cleared">(),
      state: text<"pending" | "delivered" | "abandoned">(),
      /** Those that were begun. It fences the record of an attempt that has outlasted its lease. */
      attempts: integer(),
      error: nullable(text()),
      created_at: integer(),
      /** When it may next be tried. During an attempt, this is the end of that attempt's lease. */
      due_at: nullable(integer()),
      /** When it first failed. */
      failed_at: nullable(integer()),
      ended_at: nullable(integer()),
    },
    key: ["id"],
    indexes: { notices_by_alert: { on: "alert_id" }, notices_by_state: { on: "state, channel, id" } },
  },
  /** What only one node can see, kept for the other nodes and for the next start. */
  concerns: {
    columns: {
      key: text(),
      /** A `Concern`, as JSON. The rows that record refusals have keys of another form. */
      content: text(),
      held_until: integer(),
    },
    key: ["key"],
  },
} satisfies Record<string, TableDefinition>;
