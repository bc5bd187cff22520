// Builds the rows that intake commits: the event, and a job or a filter's verdict for each route.
import type { Clock } from "../../core/clock.ts";
import { shortDigest } from "../../core/crypto.ts";
import type { IncomingEvent } from "../../core/event.ts";
import { idWindowMs, keyWindow } from "../../core/identity.ts";
import { DETAILS } from "../../store/details.ts";
import type { EventToStore, JobKey, NewJob } from "../../store/queue.ts";
import { type ExpressionScope, triggerScope } from "../../wdl/expressions/index.ts";
import { type ParsedFields, readFields, type SourceRules } from "./fields.ts";
import { applyGates, type GateResult, type RouteRules } from "./gates.ts";
import { idFrom, newId } from "./ids.ts";

/** A source and the routes that it feeds. */
export interface IntakeConfig {
  source: string;
  rules: SourceRules;
  /** Each route's name and rules. */
  routes: [string, RouteRules][];
  clock: Clock;
  /** The first name of a renamed source or route. Idempotency keys are made from it, so they survive renaming. */
  originOf?: ((kind: "source" | "route", name: string) => string) | undefined;
}

/** Builds the event and its jobs, without the store. Throws a problem if the event is to be refused. */
export function buildEvent(incoming: IncomingEvent, config: IntakeConfig): EventToStore {
  const preparation = new EventBuilder(incoming, config);
  for (const [route, rules] of config.routes) preparation.addRoute(route, rules);
  return preparation.event;
}

/** The steps of `buildEvent`, for a caller that yields to the event loop between them. */
export class EventBuilder {
  readonly event: EventToStore;
  readonly #incoming: IncomingEvent;
  readonly #config: IntakeConfig;
  readonly #scope: ExpressionScope;
  readonly #fields: ParsedFields;
  readonly #uniqueId: string;

  /** Reads the event's fields. Throws a problem if the event is to be refused. */
  constructor(incoming: IncomingEvent, config: IntakeConfig) {
    const { rules, clock } = config;
    this.#incoming = incoming;
    this.#config = config;
    this.#scope = triggerScope(incoming, clock);
    // An event that its source filtered is only a record, such as that of a file which was split into rows. The source's expressions are
    // written for the rows, so they are not applied to it.
    const applicable = incoming.filteredBecause === undefined ? rules : { dedupe: rules.dedupe };
    this.#fields = readFields(incoming, applicable, this.#scope, clock.now());
    this.event = newEvent(incoming, this.#fields, config);
    // The same fingerprint is a new event once the `dedupe` window has passed. A target may remember idempotency keys
    // for longer than that, so the key is not made from the fingerprint.
    this.#uniqueId = this.#fields.identity === "fingerprint" ? newId(clock.now()) : this.event.eventId;
  }

  /** Applies one route's gates, and adds a job to the event or records that it was filtered. */
  addRoute(route: string, rules: RouteRules): void {
    const { filteredBecause, conflictBecause } = this.#incoming;
    const { jobs, filtered } = this.event;
    if (filteredBecause !== undefined) {
      filtered.push({ route, detail: filteredBecause });
      return;
    }
    const result = applyGates(rules, this.#fields, this.#scope);
    const { verdict, check } = result;
    if (verdict.kind === "filtered" && !check) {
      filtered.push({ route, detail: verdict.detail });
      return;
    }
    const key = verdict.kind === "pass" ? verdict.key : undefined;
    const job = newJob(route, rules, result, this.#idempotencyKey(route, key));
    if (conflictBecause) job.conflictDetail = `${conflictBecause} ${DETAILS.conflictWithoutKey}`;
    jobs.push(job);
  }

  #idempotencyKey(route: string, key: string | undefined): string {
    const { source, originOf } = this.#config;
    const origin = originOf?.("route", route) ?? route;
    if (key !== undefined) return idFrom(origin, key);
    return idFrom(origin, originOf?.("source", source) ?? source, this.event.idScope, this.#uniqueId);
  }
}

/** The event as it is stored, before any route has seen it. */
function newEvent(incoming: IncomingEvent, fields: ParsedFields, config: IntakeConfig): EventToStore {
  const { source, rules } = config;
  return {
    source,
    eventId: fields.eventId,
    // An `id` expression gives the whole id, so the sender's scope does not apply.
    idScope: rules.id ? "" : (incoming.idScope ?? ""),
    dedupeMs: fields.identity === "made" ? null : idWindowMs(rules.dedupe),
    digest: contentDigest(incoming, fields, config),
    isIdGuessed: fields.identity === "guessed",
    isRedelivered: incoming.isRedelivered,
    type: fields.type,
    subject: fields.subject,
    version: fields.version,
    actor: fields.actor,
    occurredAt: fields.occurredAt,
    correlationId: fields.correlationId,
    body: incoming.payload.bytes,
    contentType: incoming.payload.contentType,
    headers: JSON.stringify(incoming.headers),
    queries: JSON.stringify(incoming.queries),
    file: incoming.file && JSON.stringify(incoming.file),
    jobs: [],
    filtered: [],
  };
}

/** The digest by which the store notices a reused id or repeated content. Null where the store would not compare it. */
function contentDigest({ payload, queries }: IncomingEvent, fields: ParsedFields, config: IntakeConfig): string | null {
  const { identity, type, subject, version } = fields;
  switch (identity) {
    case "declared":
    case "guessed":
      return shortDigest(payload.bytes);
    case "sender":
      // A source that looks for its events makes their ids itself, and may read one change twice with different bytes.
      return config.rules.parks ? null : shortDigest(payload.bytes);
    case "fingerprint":
      return null;
    case "made":
      if (config.rules.repeats || config.routes.every(([, route]) => route.key)) return null;
      // Headers are left out, as they differ between a sender's retries. The query and the event's fields do not.
      return shortDigest(JSON.stringify([shortDigest(payload.bytes), queries, type, subject, version]));
  }
}

function newJob(route: string, rules: RouteRules, { verdict, check }: GateResult, idempotencyKey: string): NewJob {
  const job: NewJob = { route, key: null, idempotencyKey, priority: 0, delayMs: null, ttlMs: null, defect: null };
  if (check) job.subject = check;
  switch (verdict.kind) {
    case "pass":
      job.key = verdict.key === undefined ? null : jobKey(verdict.key, rules);
      job.priority = verdict.priority;
      job.delayMs = rules.delay ?? null;
      job.ttlMs = rules.ttl ?? null;
      return job;
    case "filtered":
      job.filtered = verdict.detail;
      return job;
    case "invalid":
      job.defect = verdict.detail;
      return job;
  }
}

function jobKey(value: string, { keepKeys, onDuplicate }: RouteRules): JobKey {
  const { keepMs, lastsWithJob } = keyWindow(keepKeys);
  return { value, keepMs, lastsWithJob, replaces: onDuplicate === "replace" };
}
