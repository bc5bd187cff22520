// Counts over time, alerts, and the notices that tell of alerts.

import { generatedId, integer, nullable, type TableDefinition, text } from "./table.ts";

/**
 * The key of a tally: the length of time that it covers (a minute or an hour, in milliseconds), when that time begins,
 * and the source's or route's name.
 */
const TALLY_KEY = { step: integer(), at: integer(), name: text() };

export const MONITORING_TABLES = {
  source_tallies: {
    columns: { ...TALLY_KEY, accepted: integer(), duplicates: integer(), refused: integer() },
    key: ["step", "at", "name"],
    withoutRowid: true,
  },
  route_tallies: {
    columns: {
      ...TALLY_KEY,
      /** Events that made a job, that were filtered, and whose key was a duplicate. */
      jobs: integer(),
      filtered: integer(),
      duplicates: integer(),
      /**
       * Attempts that ended, and among them those that led to a retry, that failed, and that were answered with 429.
       */
      attempts: integer(),
      retries: integer(),
      failures: integer(),
      throttled: integer(),
      /** Jobs that ended. `loops` counts the loop breaker's dead letters, which are in `dead_lettered` too. */
      completed: integer(),
      dead_lettered: integer(),
      loops: integer(),
      /** The number of first attempts, and the sum of the times from each event's acceptance to that attempt. */
      starts: integer(),
      delay_ms: integer(),
      /** A column whose name begins with `max_` holds the highest value, and not a sum. */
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
      /** Identifies what the alert is about. Of the alerts with one key, at most one is firing. */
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
  /** One message about one alert to one channel. */
  notices: {
    columns: {
      id: generatedId(),
      /**
       * The id that the receiver sees. Unlike `id`, it is not used again after a restore, or by another installation.
       */
      uuid: text(),
      alert_id: integer(),
      channel: text(),
      kind: text<"fired" | "cleared">(),
      state: text<"pending" | "delivered" | "abandoned">(),
      /**
       * How many attempts to send the notice were begun. An attempt's result is recorded only if this number is
       * unchanged, so it is ignored if another node has begun a later attempt.
       */
      attempts: integer(),
      error: nullable(text()),
      created_at: integer(),
      /** When the notice may next be tried. During an attempt, this is the end of that attempt's lease. */
      due_at: nullable(integer()),
      /** When sending the notice first failed. */
      failed_at: nullable(integer()),
      ended_at: nullable(integer()),
    },
    key: ["id"],
    indexes: { notices_by_alert: { on: "alert_id" }, notices_by_state: { on: "state, channel, id" } },
  },
  /** Concerns that only one node can detect, stored for the other nodes and for the next start. */
  concerns: {
    columns: {
      key: text(),
      /** A `Concern` as JSON, or a `RefusalRecord` if the key begins with `refusal/`. */
      content: text(),
      held_until: integer(),
    },
    key: ["key"],
  },
} satisfies Record<string, TableDefinition>;
