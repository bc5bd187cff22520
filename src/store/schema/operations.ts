// Who may operate the service, what they have decided, and the service's own upkeep.

import type { AuditAction } from "../../core/audit.ts";
import { generatedId, integer, nullable, type TableDefinition, text } from "./table.ts";

export const OPERATION_TABLES = {
  tokens: {
    columns: { name: text(), hash: text(), scopes: text(), created_at: integer(), revoked_at: nullable(integer()) },
    key: ["name"],
    unique: [["hash"]],
  },
  sessions: {
    columns: {
      /** The hash of the cookie's value, so that a copy of the database signs nobody in. */
      hash: text(),
      name: text(),
      actor: text(),
      /** The hash of the token that signed in, or null if a person signed in through an identity provider. */
      token_hash: nullable(text()),
      /** A person's roles, as JSON. What they allow is up to the configuration in force. */
      roles: text(),
      expires_at: integer(),
    },
    key: ["hash"],
    withoutRowid: true,
  },
  audit: {
    columns: {
      id: generatedId(),
      at: integer(),
      actor: text(),
      action: text<AuditAction>(),
      reason: text(),
      /** What the action applied to, such as a decision's filter, as JSON. */
      selection: text(),
      count: integer(),
      skipped: integer(),
      request_id: nullable(text()),
      request_digest: text(),
      /** For a repeated request, the id of the first request's entry. */
      repeat_of: nullable(integer()),
    },
    key: ["id"],
    indexes: { audit_by_request: { on: "request_id", where: "repeat_of is null", isUnique: true } },
  },
  /** What a decision did with each dead letter that it selected. */
  audit_jobs: {
    columns: {
      audit_id: integer(),
      job_id: integer(),
      skipped_because: nullable(text()),
      new_job_id: nullable(integer()),
      /** Copied from the job's event when retention removes the event. */
      correlation_id: nullable(text()),
    },
    key: ["audit_id", "job_id"],
    indexes: { audit_jobs_by_job: { on: "job_id" } },
    withoutRowid: true,
  },
  /** The batches still to be carried out of a decision that is too large for one commit. `content` is JSON. */
  decision_batches: {
    columns: { audit_id: integer(), number: integer(), content: text() },
    key: ["audit_id", "number"],
  },
  /** What each dry run selected. The decision that follows is limited to that. */
  previews: {
    columns: {
      seq: generatedId(),
      id: text(),
      actor: text(),
      action: text<AuditAction>(),
      /** The selection's hash, since a selection can name a subject that is about to be erased. */
      selection: text(),
      max_items: nullable(integer()),
      created_at: integer(),
      used_at: nullable(integer()),
      /** The items that the dry run selected, as a JSON list. */
      seen: text(),
    },
    key: ["seq"],
    unique: [["id"]],
  },
  /** What is remembered of a source or route, also after it has left the configuration. */
  names: {
    columns: {
      kind: text<"source" | "route">(),
      name: text(),
      status: text<"configured" | "removed" | "moving" | "renamed">(),
      renamed_to: nullable(text()),
      /** The rest of a `NameRecord`, as JSON. */
      content: text(),
    },
    key: ["kind", "name"],
  },
  /** Which node does a task that only one may do at a time. */
  duties: { columns: { name: text(), holder: text(), held_until: integer() }, key: ["name"] },
  /**
   * The rows that a retention task could not remove yet. Each is looked at again once a retention period has passed
   * from its `since`.
   */
  retention_deferrals: {
    columns: { task: text(), since: integer(), id: integer() },
    key: ["task", "since", "id"],
    withoutRowid: true,
  },
} satisfies Record<string, TableDefinition>;
