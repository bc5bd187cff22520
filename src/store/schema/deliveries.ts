// What the delivery of a job leaves behind, and the ledger in which flows record their effects.

import type { OutcomeKind } from "../../core/job.ts";
import { bytes, generatedId, integer, largeText, nullable, type TableDefinition, text } from "./table.ts";

export const DELIVERY_TABLES = {
  attempts: {
    columns: {
      job_id: integer(),
      number: integer(),
      started_at: integer(),
      ended_at: integer(),
      outcome: text<OutcomeKind>(),
      detail: text(),
      status: nullable(integer()),
      run_id: nullable(text()),
      excerpt: nullable(text()),
      /** 1 if the attempt failed after a part of its work had taken effect, or may have. */
      is_partial: nullable(integer()),
    },
    key: ["job_id", "number"],
    // Only search reads this index. Run ids cannot go in `search_index`, which indexes each job once: a run id can
    // arrive at any later time.
    indexes: { attempts_by_run: { on: "run_id", where: "run_id is not null" } },
    withoutRowid: true,
  },
  /** The hashes of callback tokens, and of consumers' lock tokens. */
  callbacks: {
    columns: { hash: text(), job_id: integer(), attempt: integer(), report_digest: nullable(text()) },
    key: ["hash"],
    indexes: { callbacks_by_job: { on: "job_id" } },
    withoutRowid: true,
  },
  /** The target's answer that ended a job, on a route whose senders wait for that answer. */
  replies: {
    columns: { job_id: integer(), status: integer(), content_type: nullable(text()), body: bytes() },
    key: ["job_id"],
  },
  /** The hashes of status URLs, at which a sender whose wait timed out can ask for the reply. */
  reply_links: {
    columns: { hash: text(), event_seq: integer(), route: text() },
    key: ["hash"],
    indexes: { reply_links_by_event: { on: "event_seq" } },
    withoutRowid: true,
  },
  /** The flow that has registered its URL to be sent a route's jobs. `url` is a secret. */
  subscribers: { columns: { route: text(), id: text(), url: text(), actor: text(), since: integer() }, key: ["route"] },
  downloads: {
    columns: {
      /** The hash of the link's token, so that a copy of the database gives access to no file. */
      hash: text(),
      /** The job may have been removed, since retention does not wait for a link to expire. */
      job_id: integer(),
      snapshot_id: text(),
      expires_at: integer(),
    },
    key: ["hash"],
    indexes: { downloads_by_expiry: { on: "expires_at" } },
    withoutRowid: true,
  },
  /** One event on one route has one journal, whichever job works on it. Each `body` is text, in UTF-8. */
  journal_entries: {
    columns: { event_seq: integer(), route: text(), number: integer(), body: bytes() },
    key: ["event_seq", "route", "number"],
  },
  journal_notes: {
    columns: { event_seq: integer(), route: text(), name: text(), body: bytes() },
    key: ["event_seq", "route", "name"],
  },
  /**
   * The ledger. An effect whose claim has run out stays `in-progress` here, and is read as `outcome-unknown` (in
   * doubt).
   */
  effects: {
    columns: {
      id: generatedId(),
      scope: text(),
      key: text(),
      status: text<"in-progress" | "done" | "failed">(),
      owner: text(),
      /** JSON. */
      result: nullable(largeText()),
      claimed_at: integer(),
      expires_at: integer(),
      updated_at: integer(),
    },
    key: ["id"],
    unique: [["scope", "key"]],
    indexes: {
      effects_by_scope: { on: "scope, id" },
      effects_by_status: { on: "status, id" },
      effects_by_key: { on: "key" },
      effects_by_expiry: { on: "status, expires_at", where: "status = 'in-progress'" },
    },
  },
  effect_history: {
    columns: {
      id: generatedId(),
      scope: text(),
      key: text(),
      at: integer(),
      action: text(),
      owner: text(),
      /** Who made the change, such as the name of an API token. */
      actor: text(),
      detail: nullable(text()),
      /** 1 if the effect was in doubt until this entry. */
      was_in_doubt: nullable(integer()),
    },
    key: ["id"],
    indexes: {
      effect_history_by_key: { on: "scope, key, id" },
      effect_history_by_owner: { on: "owner", where: "action = 'claimed'" },
    },
  },
} satisfies Record<string, TableDefinition>;
