// Accepting events: whether each is new or a duplicate, and what is stored of it.

import { getOrMake, memoised } from "../../core/collections.ts";
import {
  type EarlierJob,
  type EarlierMatches,
  isSameJson,
  type Recognition,
  recognise,
  SAME_CONTENT_MS,
} from "../../core/identity.ts";
import type { Draft } from "../commit/draft.ts";
import type { EarlierEvent } from "../commit/queries.ts";
import { nameClosed, turnPassed } from "../problems.ts";
import { type Acceptance, type EventToStore, type SourceProgress, WATCH_DUTY } from "../queue.ts";
import type { RowOf } from "../schema/index.ts";
import { applyGates } from "./gates.ts";

/**
 * An earlier body that is this many times larger than the new one cannot differ from it only in whitespace, so it is
 * not read.
 */
const MAX_WHITESPACE_FACTOR = 16;

/**
 * Caches whether a new event has the same content as each earlier one. The rules may run several times for one commit,
 * and comparing large bodies is slow.
 */
const comparisonsOf = memoised((_event: EventToStore) => new Map<string, boolean>());

export function accept(
  draft: Draft,
  input: { events: EventToStore[]; progress?: SourceProgress | undefined },
): Acceptance[] {
  const { events, progress } = input;
  if (draft.closedNames.some((closed) => events.some((event) => usesName(event, closed)))) throw nameClosed();
  if (progress && draft.rows.get("duties", WATCH_DUTY + progress.source)?.holder !== progress.holder)
    throw turnPassed();
  const acceptances = events.map((event) => acceptEvent(draft, event));
  if (progress) saveProgress(draft, progress, acceptances);
  return acceptances;
}

/**
 * Whether `accept` would take the event for a duplicate. It changes nothing. `routes` are the routes that the event
 * would reach.
 */
export function recogniseEvent(
  draft: Draft,
  input: { event: EventToStore; routes: string[] },
): Recognition<{ seq: number }> {
  const { duplicateOf, resemblance } = recognise(
    input.event,
    earlierMatchesOf(draft, input.event, () => input.routes),
  );
  return { duplicateOf: duplicateOf && { seq: duplicateOf.seq }, resemblance };
}

function acceptEvent(draft: Draft, event: EventToStore): Acceptance {
  const routes = () => event.jobs.map(({ route }) => route);
  const recognition = recognise(event, earlierMatchesOf(draft, event, routes));
  const { duplicateOf, resemblance } = recognition;
  const row = rowOf(draft, event, recognition);
  const { seq } = row;
  draft.rows.write("insert", "events", row);
  if (duplicateOf) return { seq, firstCorrelationId: duplicateOf.correlation_id, dispositions: [] };

  for (const { route, detail } of event.filtered) {
    draft.rows.write("insert", "verdicts", { event_seq: seq, route, verdict: "filtered", detail, job_id: null });
  }
  const added = draft.events.add(event, row);
  const dispositions = event.jobs.map((job) => {
    const corrected = resemblance === "correction" ? latestJob(draft, event, job.route) : undefined;
    return applyGates(draft, { event: added, job, resemblance, corrected });
  });
  return { seq, firstCorrelationId: null, dispositions };
}

/** Finds the earlier events that this one may repeat, by id and by content. `recognise` judges them. */
function earlierMatchesOf(draft: Draft, event: EventToStore, routes: () => string[]): EarlierMatches<EarlierEvent> {
  const { source, eventId, dedupeMs, digest } = event;
  if (dedupeMs === null) {
    const since = event.isRedelivered ? 0 : draft.now - SAME_CONTENT_MS;
    const withContent = digest === null ? undefined : draft.events.withContent(source, digest, since);
    return { withId: undefined, withContent, hasFailed: false };
  }
  const since = startOfWindow(draft, event);
  const withId = draft.events.first(event, since);
  if (!withId || digest === null || hasSameContent(draft, withId, event)) {
    return { withId, withContent: withId, hasFailed: false };
  }
  const withContent = draft.events.withContent(source, digest, since, eventId);
  // An id that Onceflow guessed from a field's name may be shared by any number of events. None of them counts as a
  // correction of another, so their jobs need not be read.
  if (event.isIdGuessed) return { withId, withContent, hasFailed: false };
  return {
    withId: draft.events.latest(event, since),
    withContent,
    hasFailed: routes().some((route) => latestJob(draft, event, route)?.hadNoEffect),
  };
}

function hasSameContent(draft: Draft, earlier: EarlierEvent, event: EventToStore): boolean {
  const { digest, body } = event;
  if (earlier.digest === digest) return true;
  const payload = draft.events.payloadOf(earlier, MAX_WHITESPACE_FACTOR * body.length);
  if (!payload) return false;
  // An event stored in format 1 has no digest. If its payload is gone too, nothing shows that the content differs, so
  // it counts as the same.
  if (payload.payload_gone !== null) return earlier.digest === null;
  const compare = () => Buffer.compare(payload.body, body) === 0 || isSameJson(payload.body, body);
  return getOrMake(comparisonsOf(event), `${earlier.seq} ${earlier.digest}`, compare);
}

function latestJob(draft: Draft, event: EventToStore, route: string): EarlierJob | undefined {
  const latest = draft.events.latestJob(event, route, startOfWindow(draft, event));
  return latest && draft.jobs.earlier(latest.id, latest.stored);
}

function startOfWindow({ now }: Draft, { dedupeMs }: EventToStore): number {
  return Math.max(-1, now - (dedupeMs ?? 0));
}

function rowOf(
  draft: Draft,
  event: EventToStore,
  { duplicateOf, resemblance }: Recognition<EarlierEvent>,
): RowOf<"events"> {
  const isFoundByContent = resemblance !== undefined || (event.dedupeMs === null && event.digest !== null);
  return {
    seq: draft.nextSeq(),
    source: event.source,
    event_id: event.eventId,
    id_scope: event.idScope,
    type: event.type,
    subject: event.subject,
    version: event.version,
    actor: event.actor,
    occurred_at: event.occurredAt,
    correlation_id: duplicateOf?.correlation_id ?? event.correlationId,
    received_at: draft.now,
    duplicate_of: duplicateOf?.seq ?? null,
    content_type: event.contentType,
    headers: event.headers,
    queries: event.queries,
    file: event.file ?? null,
    body: event.body,
    payload_gone: null,
    payload_gone_at: null,
    digest: event.digest,
    by_content: isFoundByContent ? 1 : null,
  };
}

/**
 * Whether the event uses the old name of a renamed source or route. De-duplication under the new name would miss such
 * an event.
 */
function usesName({ source, jobs }: EventToStore, { kind, name }: Draft["closedNames"][number]): boolean {
  return kind === "source" ? source === name : jobs.some(({ route }) => route === name);
}

function saveProgress({ rows }: Draft, { source, notes, snapshots }: SourceProgress, acceptances: Acceptance[]): void {
  for (const { kind, key, value, awaits } of notes) {
    const [first = null, last = null] = awaits?.map((index) => acceptances[index]?.seq) ?? [];
    if (value === null) rows.delete("notes", source, kind, key);
    else rows.put("notes", { source, kind, key, value, first_seq: first, last_seq: last });
  }
  for (const id of snapshots) rows.delete("loose_snapshots", id);
}
