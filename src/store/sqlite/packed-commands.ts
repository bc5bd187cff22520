// Packs commands for the store's thread as one JSON text and one buffer. That is several times faster than passing
// objects. Writing events, jobs and settlements as arrays, without their keys, halves the time again.
import type { EventToStore, NewJob, Settlement } from "../queue.ts";
import type { StoreCommand } from "../rules/index.ts";

export interface PackedCommands {
  json: string;
  /** All bodies, one after another. In `json`, each body is replaced by its length. */
  bodies: Uint8Array<ArrayBuffer>;
}

type AddBody = (body: Uint8Array) => number;
type TakeBody = (length: number) => Uint8Array;
type PackedCommand = ReturnType<typeof packCommand>;

export function pack(commands: StoreCommand[]): PackedCommands {
  const parts: Uint8Array[] = [];
  let size = 0;
  const addBody: AddBody = (body) => {
    parts.push(body);
    size += body.length;
    return body.length;
  };
  const json = JSON.stringify(commands.map((command) => packCommand(command, addBody)));
  const bodies = new Uint8Array(size);
  let end = 0;
  for (const part of parts) {
    bodies.set(part, end);
    end += part.length;
  }
  return { json, bodies };
}

export function unpack({ json, bodies }: PackedCommands): StoreCommand[] {
  let end = 0;
  const takeBody: TakeBody = (length) => {
    end += length;
    return bodies.subarray(end - length, end);
  };
  return (JSON.parse(json) as PackedCommand[]).map((packed) => unpackCommand(packed, takeBody));
}

function packCommand(command: StoreCommand, addBody: AddBody) {
  const { verb, input } = command;
  switch (verb) {
    case "accept":
      return [verb, input.events.map((event) => packEvent(event, addBody)), input.progress ?? null] as const;
    case "recogniseEvent":
      return [verb, packEvent(input.event, addBody), input.routes] as const;
    case "settle":
      return [verb, packSettlement(input, addBody)] as const;
    default:
      return ["other", command] as const;
  }
}

function unpackCommand(packed: PackedCommand, takeBody: TakeBody): StoreCommand {
  switch (packed[0]) {
    case "accept": {
      const events = packed[1].map((event) => unpackEvent(event, takeBody));
      return { verb: "accept", input: { events, progress: packed[2] ?? undefined } };
    }
    case "recogniseEvent":
      return { verb: "recogniseEvent", input: { event: unpackEvent(packed[1], takeBody), routes: packed[2] } };
    case "settle":
      return { verb: "settle", input: unpackSettlement(packed[1], takeBody) };
    case "other":
      return packed[1];
  }
}

// Each `unpack…` must return every member of its type, so forgetting a new member here does not compile.

// biome-ignore format: two short lists are easier to compare than two long columns
function packEvent(event: EventToStore, addBody: AddBody) {
  return [
    event.source, event.eventId, event.idScope, event.dedupeMs, event.digest, event.isIdGuessed,
    event.isRedelivered ?? false, event.type, event.subject, event.version, event.actor, event.occurredAt,
    event.correlationId, event.contentType, event.headers, event.queries, event.file ?? null, event.filtered,
    addBody(event.body), event.jobs.map(packJob),
  ] as const;
}

// biome-ignore format: kept in the layout of the function that it mirrors
function unpackEvent(list: ReturnType<typeof packEvent>, takeBody: TakeBody): Required<EventToStore> {
  return {
    source: list[0], eventId: list[1], idScope: list[2], dedupeMs: list[3], digest: list[4], isIdGuessed: list[5],
    isRedelivered: list[6], type: list[7], subject: list[8], version: list[9], actor: list[10], occurredAt: list[11],
    correlationId: list[12], contentType: list[13], headers: list[14], queries: list[15], file: list[16], filtered: list[17],
    body: takeBody(list[18]), jobs: list[19].map(unpackJob),
  };
}

// biome-ignore format: kept in the layout of the function that it mirrors
function packJob(job: NewJob) {
  return [
    job.route, job.key, job.idempotencyKey, job.priority, job.delayMs, job.ttlMs, job.defect,
    job.conflictDetail ?? null, job.subject ?? null, job.filtered ?? null,
  ] as const;
}

// biome-ignore format: kept in the layout of the function that it mirrors
function unpackJob(list: ReturnType<typeof packJob>): NewJob & Record<keyof NewJob, unknown> {
  return {
    route: list[0], key: list[1], idempotencyKey: list[2], priority: list[3], delayMs: list[4], ttlMs: list[5], defect: list[6],
    conflictDetail: list[7] ?? undefined, subject: list[8] ?? undefined, filtered: list[9] ?? undefined,
  };
}

function packSettlement({ jobId, route, token, outcome, next, deadlineInMs }: Settlement, addBody: AddBody) {
  const { reply } = outcome;
  const packedReply = reply ? { ...reply, body: addBody(reply.body) } : null;
  const bare = reply ? { ...outcome, reply: undefined } : outcome;
  return [jobId, route, token, bare, packedReply, next, deadlineInMs ?? null] as const;
}

function unpackSettlement(
  list: ReturnType<typeof packSettlement>,
  takeBody: TakeBody,
): Settlement & Record<keyof Settlement, unknown> {
  const [jobId, route, token, bare, reply, next, deadlineInMs] = list;
  const outcome = reply ? { ...bare, reply: { ...reply, body: takeBody(reply.body) } } : bare;
  return { jobId, route, token, outcome, next, deadlineInMs: deadlineInMs ?? undefined };
}
