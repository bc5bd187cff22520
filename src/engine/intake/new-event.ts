import type { Clock } from "../../core/clock.ts";
import { shortDigest } from "../../core/digest.ts";
import type { IncomingEvent } from "../../core/event.ts";
import { idWindowMs, keyWindow } from "../../core/identity.ts";
import { DETAILS } from "../../store/details.ts";
import type { JobKey, NewEvent, NewJob } from "../../store/queue.ts";
import { type Scope, triggerScope } from "../../wdl/expressions/index.ts";
import { describe, type ParsedFields, type SourceRules } from "./fields.ts";
import { applyGates, type GateResult, type RouteRules } from "./gates.ts";
import { idFrom, newId } from "./ids.ts";

/** A source and the routes that it feeds. */
export interface IntakeConfig {
  source: string;
  rules: SourceRules;
  /** By name. */
  routes: [string, RouteRules][];
  clock: Clock;
  /** The name that a renamed source or route first had. */
  originOf?: ((kind: "source" | "route", name: string) => string) | undefined;
}

/** All that can be decided about an event without the store. Throws a problem if it is to be refused. */
export function buildEvent(incoming: IncomingEvent, config: IntakeConfig): NewEvent {
  const preparation = new EventBuilder(incoming, config);
  for (const [route, rules] of config.routes) preparation.addRoute(route, rules);
  return preparation.event;
}

/** The steps of `prepare`, for a caller that has to pause between them. */
export class EventBuilder {
  readonly event: NewEvent;
  readonly #incoming: IncomingEvent;
  readonly #config: IntakeConfig;
  readonly #scope: Scope;
  readonly #fields: ParsedFields;
  readonly #uniqueId: string;

  /** Reads the event's fields. Throws a problem if it is to be refused. */
  constructor(incoming: IncomingEvent, config: IntakeConfig) {
    const { rules, clock } = config;
    this.#incoming = incoming;
    this.#config = config;
    this.#scope = triggerScope(incoming, clock);
    // A source's expressions are written for the events that reach its routes, such as rows, and not for their file.
    const applicable = incoming.withheld === undefined ? rules : { dedupe: rules.dedupe };
    this.#fields = describe(incoming, applicable, this.#scope, clock.now());
    this.event = newEvent(incoming, this.#fields, config);
    // Equal fingerprints are one event only inside the window, and a target may remember keys for longer.
    this.#uniqueId = this.#fields.identity === "fingerprint" ? newId(clock.now()) : this.event.eventId;
  }

  /** Puts the event to one route's gates. */
  addRoute(route: string, rules: RouteRules): void {
    const { withheld, doubt } = this.#incoming;
    const { jobs, filtered } = this.event;
    if (withheld !== undefined) {
      filtered.push({ route, detail: withheld });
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
    if (doubt) job.doubt = `${doubt} ${DETAILS.doubted}`;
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
function newEvent(incoming: IncomingEvent, fields: ParsedFields, config: IntakeConfig): NewEvent {
  const { source, rules } = config;
  return {
    source,
    eventId: fields.eventId,
    // A user's own expression gives the whole id, whatever the sender's convention.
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

/** Null where content can make no difference, which saves hashing and storing it. */
function contentDigest({ payload, queries }: IncomingEvent, fields: ParsedFields, config: IntakeConfig): string | null {
  const { identity, type, subject, version } = fields;
  switch (identity) {
    case "declared":
    case "guessed":
      return shortDigest(payload.bytes);
    case "sender":
      // A source that finds its events makes their ids, and can come upon one change in two forms.
      return config.rules.parks ? null : shortDigest(payload.bytes);
    case "fingerprint":
      return null;
    case "made":
      if (config.rules.repeats || config.routes.every(([, route]) => route.key)) return null;
      // Headers differ from one retry to the next. What was read from them does not, and nor does the query.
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
