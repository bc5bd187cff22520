// The tables as both databases have them. Times are milliseconds since 1970 by the store's clock.

import type { Generated } from "kysely";
import type { AuditAction } from "../../core/audit.ts";
import type { DeadLetterReason, JobResult, JobState, OutcomeKind, PauseCause } from "../../core/job.ts";
import type { DownloadTables } from "../access/downloads.ts";
import type { SessionTables } from "../access/sessions.ts";
import type { NameTables } from "../control/names.ts";
import type { PreviewTables } from "../decisions/previews.ts";
import type { JournalTables } from "../effects/journals.ts";
import type { AlertTables } from "../monitoring/alerts.ts";
import type { TallyTables } from "../monitoring/tallies.ts";
import type { WatchTables } from "../watching/watches.ts";

/** Why a payload is no longer stored. */
export const PAYLOAD_FATES = ["expired", "erased"] as const;
export type PayloadFate = (typeof PAYLOAD_FATES)[number];

export interface Tables
  extends TallyTables,
    AlertTables,
    SessionTables,
    DownloadTables,
    WatchTables,
    JournalTables,
    NameTables,
    PreviewTables {
  events: {
    seq: Generated<number>;
    source: string;
    event_id: string;
    id_scope: string;
    type: string | null;
    subject: string | null;
    version: string | null;
    actor: string | null;
    occurred_at: string | null;
    correlation_id: string;
    received_at: number;
    duplicate_of: number | null;
    content_type: string | null;
    headers: string;
    queries: string;
    body: Uint8Array;
    /** An `EventFile`, as JSON. */
    file: string | null;
    /** Once these are set, the four above are empty. No event with an unresolved job has them. */
    payload_gone: PayloadFate | null;
    payload_gone_at: number | null;
    /** Of its content, which it outlasts. See `core/identity.ts`. */
    digest: string | null;
    /** 1 if later events find it by its digest: it has no id, or shares one with an earlier event. */
    by_content: number | null;
  };
  /** Why an event made no job on a route. */
  verdicts: {
    event_seq: number;
    route: string;
    verdict: "filtered" | "duplicate";
    detail: string;
    /** For a duplicate, the job that holds its key. */
    job_id: number | null;
  };
  jobs: {
    id: Generated<number>;
    event_seq: number;
    route: string;
    state: JobState;
    reason: DeadLetterReason | null;
    result: JobResult | null;
    detail: string | null;
    key: string | null;
    idempotency_key: string;
    priority: number;
    attempts: Generated<number>;
    created_at: number;
    /** While the job is `processing`, this is when its attempt began. */
    updated_at: number;
    /** Null once a queued job is ready, so that waiting jobs stay out of the index that claims read. */
    due_at: number | null;
    /** Ends the wait for the first attempt, which sets `deadline_at` in its place. */
    expires_at: number | null;
    deadline_at: number | null;
    lease_token: string | null;
    lease_until: number | null;
    /** The dead letter that this job was reprocessed from. */
    requeued_from: number | null;
    /** An operator's correction, delivered in place of the event's body. */
    corrected_body: Uint8Array | null;
    /** On an ordered route, the subject. Jobs of one lane run one at a time, in the order of their places. */
    lane: string | null;
    /** The id of the job whose place in its lane a reprocessed job takes. Any other job's place is its own id. */
    place: number | null;
    /** 1 while it is not its turn in its lane. Kept by triggers. */
    blocked: Generated<number>;
    /** What a `waiting` job waits for, as JSON. `due_at` is when to look again. */
    wait: string | null;
    /** 1 once retention has removed a later job of its lane that had run. */
    overtaken: number | null;
  };
  attempts: {
    job_id: number;
    number: number;
    started_at: number;
    ended_at: number;
    outcome: OutcomeKind;
    detail: string;
    status: number | null;
    run_id: string | null;
    excerpt: string | null;
    /** 1 if it failed after a part of its work had taken effect, or may have. */
    is_partial: number | null;
  };
  /** A view: the dead letters and discarded jobs at which no attempt, before or after reprocessing, can have had an effect. */
  jobs_without_effect: { id: number };
  job_keys: { route: string; key: string; job_id: number; expires_at: number };
  /** The keys that have outlived their jobs, in the order in which they run out. */
  lingering_keys: { expires_at: number; route: string; key: string };
  /** What retention had to leave, and from when its period counts at the earliest. See `retention/walk.ts`. */
  put_off: { walk: string; since: number; id: number };
  /** Kept by triggers on `jobs`, and by retention. */
  job_counts: { route: string; state: JobState; count: number };
  routes: {
    name: string;
    /** The earliest that a route with a rate may start its next job. */
    next_start_at: number | null;
    /** When a node last said that it has this route. Unused on a store that is not shared. */
    served_at: number | null;
    /** These three are set while it is paused. */
    paused_at: number | null;
    paused_by: PauseCause | null;
    pause_reason: string | null;
    /** When a route that will resume by itself next lets one job through. */
    probe_at: number | null;
    /** The target asked for no calls before this. */
    held_until: number | null;
    /** The calls started on that day, which counts from 1970 in UTC. */
    budget_day: number | null;
    budget_used: number | null;
  };
  duties: { name: string; holder: string; held_until: number };
  audit: {
    id: Generated<number>;
    at: number;
    actor: string;
    action: AuditAction;
    reason: string;
    /** The filter, as JSON. */
    selection: string;
    count: number;
    skipped: number;
    request_id: string | null;
    request_digest: string;
    /** The entry that had carried out this request already. */
    repeat_of: number | null;
  };
  /** What a decision did with each dead letter that it selected. */
  audit_jobs: {
    audit_id: number;
    job_id: number;
    skipped_because: string | null;
    new_job_id: number | null;
    /** Copied from the job's event when retention removes that. */
    correlation_id?: string | null;
  };
  tokens: { name: string; hash: string; scopes: string; created_at: number; revoked_at: number | null };
  /** The ledger. A claim that has run out stays `in-progress` here, and is read as `outcome-unknown`. */
  effects: {
    id: Generated<number>;
    scope: string;
    key: string;
    status: "in-progress" | "done" | "failed";
    owner: string;
    /** JSON, as text. */
    result: string | null;
    claimed_at: number;
    expires_at: number;
    updated_at: number;
  };
  effect_history: {
    id: Generated<number>;
    scope: string;
    key: string;
    at: number;
    action: string;
    owner: string;
    /** The name of the token that was used. */
    actor: string;
    detail: string | null;
    /** 1 if the effect's outcome was unknown until this entry. */
    was_in_doubt: number | null;
  };
  /** A route's memory of a subject. See `core/subject.ts`. */
  subjects: {
    route: string;
    subject: string;
    version: string | null;
    /** These two are JSON. */
    last_values: string | null;
    job_times: string;
    /** Its latest job, and when the first of the events that this job stands for came. */
    job_id: number | null;
    waiting_since: number | null;
  };
  /** The answer that ended a job, on a route whose senders wait for it. */
  replies: { job_id: number; status: number; content_type: string | null; body: Uint8Array };
  /** The hashes of the URLs at which senders that waited in vain ask again. */
  reply_links: { hash: string; event_seq: number; route: string };
  /** The flow that has subscribed to a route. Its URL is a secret. */
  subscribers: { route: string; id: string; url: string; actor: string; since: number };
  /** The hashes of callback tokens, and of consumers' lock tokens. */
  callbacks: { hash: string; job_id: number; attempt: number; report_digest: string | null };
}
