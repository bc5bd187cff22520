// Reads an event's id, type, subject and other fields, and checks its body against the source's contract.
import { digest } from "../../core/digest.ts";
import { type EventFields, type IncomingEvent, MAX_FIELD_LENGTH } from "../../core/event.ts";
import { asName, type Json, member, writeJson } from "../../core/json.ts";
import type { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import type { Rate } from "../../core/settings.ts";
import { type Scope, type Template, typeName } from "../../wdl/expressions/index.ts";
import { newId } from "./ids.ts";

const FINGERPRINT_LENGTH = 32;
/** The types of deletions, such as `deleted`, `orders/delete` and `Microsoft.Storage.BlobDeleted`. */
const DELETION = /(?<!un)deleted?$/i;

interface BodyContract {
  /** One sentence for each way in which the body breaks the contract. */
  check(body: Json): string[];
  onInvalid: "refuse" | "park";
}

/** The settings that every type of source has. */
export interface SourceRules {
  id?: Template | undefined;
  eventType?: Template | undefined;
  subject?: Template | undefined;
  version?: Template | undefined;
  actor?: Template | undefined;
  correlationId?: Template | undefined;
  dedupe?: number | undefined;
  repeats?: boolean | undefined;
  fingerprint?: boolean | Template[] | undefined;
  contract?: BodyContract | undefined;
  rate?: Rate | undefined;
  /** Set for a source that finds its events. It has no sender to refuse, so what is unfit is parked. */
  parks?: boolean | undefined;
}

export interface ParsedFields extends EventFields, Pick<IncomingEvent, "comesAgain"> {
  /** Where the id came from. `guessed` is the body's `eventId`, which nobody said is one. One that we made never repeats. */
  identity: "declared" | "sender" | "guessed" | "fingerprint" | "made";
  /** Whether it says that its subject is gone. */
  isDeletion: boolean;
  /** Why the event must be parked, on every route. */
  defect: string | null;
}

/** Reads an event's fields and checks its contract. Throws a problem if the event is to be refused. */
export function describe(event: IncomingEvent, rules: SourceRules, scope: Scope, now: number): ParsedFields {
  const body = event.payload.isJson ? event.payload.value : null;
  let defect = event.defect ?? contractViolation(rules.contract, event.payload);
  if (defect !== null && !rules.parks && rules.contract?.onInvalid === "refuse") {
    throw new Problem({ code: "contract-broken", status: 422, problem: defect, mend: "Correct it and send it again." });
  }

  const field = (what: string, template: Template | undefined, fallback: string | undefined): string | null => {
    try {
      return readField(what, template, fallback, scope);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      defect ??= `The event's ${what} cannot be read. ${error.message}`;
      return null;
    }
  };
  const fromBody = (name: string) => asName(member(body, name));
  const { fields } = event;
  const { eventId, identity, idDefect } = readId(event, fromBody("eventId"), rules, scope, now);
  defect ??= idDefect ?? null;
  const subject = fields.subject ?? fromBody("entityId") ?? asName(member(member(body, "resource"), "id"));
  const correlationId = field("correlation id", rules.correlationId, fields.correlationId ?? fromBody("correlationId"));
  const type = field("type", rules.eventType, fields.type ?? fromBody("eventType"));
  return {
    eventId,
    identity,
    type,
    // The user's expression may give another type than the source's own, which still says what has happened.
    isDeletion: DELETION.test(type ?? "") || DELETION.test(fields.type ?? ""),
    subject: field("subject", rules.subject, subject),
    version: field("version", rules.version, fields.version ?? fromBody("version")),
    actor: field("actor", rules.actor, fields.actor),
    occurredAt: field("time", undefined, fields.occurredAt ?? fromBody("occurredAt")),
    correlationId: correlationId === null ? newId(now) : encodeForHeaders(correlationId),
    defect,
    comesAgain: event.comesAgain,
  };
}

/** By the source's expression if it has one, else the usual value. Throws a problem if that cannot name a thing. */
export function readField(
  what: string,
  template: Template | undefined,
  fallback: string | undefined,
  scope: Scope,
): string | null {
  const text = template ? nameFrom(template.evaluate(scope), what) : fallback;
  return text === undefined ? null : storableName(text, what);
}

export function contractViolation(contract: BodyContract | undefined, payload: Payload): string | null {
  const breaches = contract?.check(payload.value) ?? [];
  return breaches.length === 0 ? null : `The body breaks the source's contract. ${breaches.join(" ")}`;
}

/** A sender is refused an event whose id cannot be read: its repeats could not be told from new events. */
function readId(
  event: IncomingEvent,
  idInBody: string | undefined,
  { id, fingerprint, parks }: SourceRules,
  scope: Scope,
  now: number,
): Pick<ParsedFields, "eventId" | "identity"> & { idDefect?: string } {
  try {
    const given = id ? declaredId(id, event, scope) : (event.fields.eventId ?? idInBody);
    const isGuessed = event.fields.eventId === undefined || event.isIdGuessed;
    const identity = id ? "declared" : isGuessed ? "guessed" : "sender";
    if (given !== undefined) return { eventId: storableName(given, "id"), identity };
    if (!fingerprint) return { eventId: newId(now), identity: "made" };

    const content = fingerprint === true ? event.payload.bytes : writeJson(fingerprint.map((t) => t.evaluate(scope)));
    return { eventId: `fingerprint-${digest(content).slice(0, FINGERPRINT_LENGTH)}`, identity: "fingerprint" };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (parks)
      return { eventId: newId(now), identity: "made", idDefect: `The event's id cannot be read. ${error.message}` };
    const { problem, mend } = error.details;
    throw new Problem({
      code: "id-unreadable",
      status: 422,
      problem: `The event's id cannot be read. ${problem}`,
      mend,
    });
  }
}

/**
 * An id that owes nothing to a batch's item is the request's, and would make every item a duplicate of the first. So
 * the others get their places added. The first keeps it as it is, and is the same event as that item sent alone.
 */
function declaredId(id: Template, event: IncomingEvent, scope: Scope): string | undefined {
  const given = evaluateId(id, scope);
  if (given === undefined || !event.placeInBatch) return given;
  return given === idWithoutBody(id, event, scope) ? `${given}#${event.placeInBatch}` : given;
}

function idWithoutBody(id: Template, { headers, queries }: IncomingEvent, scope: Scope): string | undefined {
  try {
    return evaluateId(id, { ...scope, triggerOutputs: { headers, queries, body: null } });
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** With a part missing, the event has no id: what is left would be shared by events that are not the same. */
function evaluateId(id: Template, scope: Scope): string | undefined {
  try {
    return nameFrom(id.evaluate(scope), "id");
  } catch (error) {
    if (error instanceof Problem && error.code === "null-key-part") return undefined;
    throw error;
  }
}

/** A correlation id travels in HTTP headers, so anything but visible ASCII is percent-encoded. */
function encodeForHeaders(text: string): string {
  return text.replace(/[^!-~]+/g, encodeURIComponent);
}

/** Text that names a thing, in a form that every database can store and index. */
export function storableName(text: string, what: string): string {
  // NUL and half a surrogate pair cannot be stored. Escaping keeps two such names apart, where replacing would not.
  const name = text.isWellFormed() && !text.includes("\0") ? text : JSON.stringify(text);
  if (name.length <= MAX_FIELD_LENGTH) return name;
  throw new Problem({
    code: "field-too-long",
    status: 422,
    problem: `The ${what} has ${name.length} characters, and the limit is ${MAX_FIELD_LENGTH}.`,
    mend: "Use a shorter value.",
  });
}

/** An expression's result as a name; undefined for null and for empty text. */
export function nameFrom(value: Json, what: string): string | undefined {
  const name = asName(value);
  if (name !== undefined || value === null || value === "") return name;
  throw new Problem({
    code: "not-a-name",
    status: 422,
    problem: `The ${what} is of type ${typeName(value)}.`,
    mend: "Make its expression give text or a number.",
  });
}
