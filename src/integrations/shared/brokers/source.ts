// What all broker sources share: they turn messages into events, store those, and only then acknowledge the messages.

import { hash, randomBytes } from "node:crypto";
import { z } from "zod";
import { backoffMs } from "../../../core/backoff.ts";
import {
  BROKER_HEADER_PREFIX,
  type BrokerMessage,
  PROPERTIES_HEADER,
  UNSTORED_HEADER,
} from "../../../core/broker-message.ts";
import { type Clock, sleep } from "../../../core/clock.ts";
import type { IncomingEvent } from "../../../core/event.ts";
import { writeJson } from "../../../core/json.ts";
import { Payload } from "../../../core/payload.ts";
import { Problem } from "../../../core/problem.ts";
import { size, writeDuration, writeSize } from "../../../core/settings.ts";
import type { Watch } from "../../../core/watch.ts";
import { CREDENTIAL_NAME, decodeAhead, readPayload } from "../../webhook/request.ts";

const MAX_EVENT_BYTES = 128 * 2 ** 20;
const BATCH_MESSAGES = 250;
const BATCH_BYTES = 8 * 2 ** 20;
/** Roughly the space that a message takes in the store, not counting its body. */
const RECORD_BYTES = 1_024;
/** The pause after repeated failures to store messages. It grows to about twelve days. */
const STORE_BACKOFF = { firstMs: 1_000, maxMs: 1_000 * 2 ** 20 };
const TRIAL_NOTE = { kind: "broker", key: "trial" };
/** How often a source that has stopped receiving asks whether Onceflow has room for events again. */
export const ROOM_CHECK_MS = 100;
const PRINTABLE = /^[\t -~]*$/;

/** The settings that all sources which read from a broker have. */
export const brokerSourceKeys = {
  maxSize: size
    .pipe(z.number().max(MAX_EVENT_BYTES, "This is more than an event can hold. Make it 128MB or less."))
    .prefault("16MB")
    .describe("The largest body to deliver unasked. A larger message is parked as a dead letter."),
};

type BrokerSourceSettings = z.output<z.ZodObject<typeof brokerSourceKeys>>;

/**
 * A message that stays at the broker until `complete` or `moveToDeadLetters` succeeds. If neither call succeeds, the
 * broker delivers the message again, and Onceflow drops the second copy as a duplicate.
 */
export interface UnsettledMessage {
  message: ReceivedMessage;
  /** Tells the broker that the message is stored, and can be removed. */
  complete(): void | Promise<void>;
  /** Moves the message to the broker's dead-letter queue. Set only for a broker that is sure to have one. */
  moveToDeadLetters?: ((reason: string) => Promise<void>) | undefined;
}

export interface ReceivedMessage extends BrokerMessage {
  /**
   * The broker's own properties, under lower-case names such as `routing-key`. Each becomes a header, such as
   * `:routing-key`.
   */
  system: Record<string, string | undefined>;
  /** The event's fields that the broker supplies, apart from the message id and the correlation id. */
  fields?: IncomingEvent["fields"] | undefined;
  isRedelivered?: boolean | undefined;
  /** Why the source cannot accept the message, in whole sentences. Its event is dead-lettered. */
  defect?: string | undefined;
  /**
   * Set for a message from the broker's dead-letter queue, and says why it is there. It becomes a dead letter here too,
   * unless it duplicates a stored event.
   */
  deadLetter?: string | undefined;
}

/**
 * Stores and acknowledges one source's messages, across all of its turns. A broker counts each redelivery, and
 * dead-letters or drops a message at some limit. So a source receives only while Onceflow has room for events, and
 * stores all that it has received.
 */
export class BrokerIntake {
  readonly #maxSize: number;
  readonly #clock: Clock;
  /** How many commits of messages have failed in a row, and the size of the last one. */
  #failures: { count: number; bytes: number } | undefined;

  constructor({ maxSize }: BrokerSourceSettings, clock: Clock) {
    this.#maxSize = maxSize;
    this.#clock = clock;
  }

  /**
   * Rejects unless the store can be written to. Call this before receiving. It writes and removes a trial note, which
   * is as large as the last commit of messages that failed.
   */
  async checkStore(watch: Watch): Promise<void> {
    const { count = 0, bytes = 1 } = this.#failures ?? {};
    // The bytes are random, since the store may compress them.
    await watch.commit([], [{ ...TRIAL_NOTE, value: randomBytes(bytes).toString("base64") }]);
    await watch.commit([], [{ ...TRIAL_NOTE, value: null }]);
    // The store may take the trial note and still fail on the messages. Each such try is a redelivery, so without a
    // pause the messages would reach the broker's delivery limit within a minute.
    if (count > 1) await this.#pause(backoffMs(STORE_BACKOFF, count - 1), watch);
  }

  /** Stores the messages in order, and acknowledges each batch. If this rejects, the source must stop receiving. */
  async storeAndSettle(
    messages: UnsettledMessage[],
    watch: Watch,
    beforeSettling?: () => Promise<void>,
  ): Promise<void> {
    for (const batch of batchesOf(messages, ({ message }) => message.body.length)) {
      const events: IncomingEvent[] = [];
      for (const unsettled of batch) events.push(...(await this.#eventsOf(unsettled)));
      // Commit before acknowledging. A crash between the two brings the messages back, and their ids mark them as
      // duplicates. In the other order, the same crash would lose them.
      await this.#store(events, watch);
      await beforeSettling?.();
      await Promise.all(batch.map((unsettled) => this.#settle(unsettled)));
    }
  }

  async #pause(ms: number, watch: Watch): Promise<void> {
    const text = `The store keeps failing to take its messages, so they are left on the broker for ${writeDuration(ms)}. Fix the store, and reload to try at once.`;
    const concerns = [{ id: "unstored", needsAction: true, text, since: this.#clock.now() }];
    const status = { caughtUpAt: null, ...(await watch.lastStatus()), concerns };
    watch.report(() => status);
    await sleep(this.#clock, ms, watch.signal);
    watch.signal.throwIfAborted();
  }

  async #eventsOf({ message, moveToDeadLetters }: UnsettledMessage): Promise<IncomingEvent[]> {
    if (this.#shouldStoreBody(message)) return [await eventOf(message)];
    return moveToDeadLetters ? [recordOfOversized(message, this.#maxSize)] : eventsOfOversized(message, this.#maxSize);
  }

  #settle({ message, complete, moveToDeadLetters }: UnsettledMessage): void | Promise<void> {
    return moveToDeadLetters && !this.#shouldStoreBody(message)
      ? moveToDeadLetters("It is larger than the source's maxSize.")
      : complete();
  }

  /** A message from the broker's dead-letter queue is stored whatever its size, since it has nowhere else to go. */
  #shouldStoreBody({ body, deadLetter }: ReceivedMessage): boolean {
    return body.length <= this.#maxSize || deadLetter !== undefined;
  }

  async #store(events: IncomingEvent[], watch: Watch): Promise<void> {
    for (const batch of batchesOf(events, ({ payload }) => payload.bytes.length)) {
      try {
        await watch.commit(batch, []);
        this.#failures = undefined;
      } catch (error) {
        const bytes = batch.reduce((sum, { payload }) => sum + payload.bytes.length + RECORD_BYTES, 0);
        this.#failures = { count: (this.#failures?.count ?? 0) + 1, bytes: Math.min(bytes, BATCH_BYTES) };
        throw error;
      }
    }
  }
}

function* batchesOf<Item>(items: Item[], bytesOf: (item: Item) => number): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    if (batch.length < BATCH_MESSAGES && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

/**
 * An unreadable message becomes an invalid event instead of an error. Otherwise the broker would redeliver it for ever,
 * ahead of all others.
 */
async function eventOf(message: ReceivedMessage): Promise<IncomingEvent> {
  const { body, contentType = "", defect } = message;
  if (defect !== undefined) return parkedEvent(message, body, defect);
  if (!PRINTABLE.test(contentType)) return parkedEvent(message, body, "The message's content type is not ASCII text.");
  try {
    const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
    const request = { body: bytes, headers: { "content-type": contentType } };
    await decodeAhead(request);
    const payload = readPayload(request);
    const event = withPayload(message, new Payload(body, payload.contentType, payload.value));
    return { ...event, defect: message.deadLetter };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return parkedEvent(message, body, `The message's body cannot be read. ${error.message}`);
  }
}

/** An event without a body, which records that an oversized message was moved to the broker's dead-letter queue. */
function recordOfOversized(message: ReceivedMessage, maxSize: number): IncomingEvent {
  const mend = "Raise maxSize, send it again from the broker's dead letters, and discard this job.";
  return partialEvent(
    message,
    new Uint8Array(),
    `${describeOversize(message, maxSize)}, so its body was not stored. ${mend}`,
  );
}

/** Keeps all the bytes of an oversized message: in one event, or in several if it is larger than an event can be. */
export function eventsOfOversized(
  message: ReceivedMessage,
  maxSize: number,
  partBytes = MAX_EVENT_BYTES,
): IncomingEvent[] {
  const { body } = message;
  const problem = describeOversize(message, maxSize);
  const parts = Math.ceil(body.length / partBytes);
  if (parts === 1)
    return [parkedEvent(message, body, `${problem}. Its body is stored: reprocess this job to deliver it.`)];
  return Array.from({ length: parts }, (_, index) => {
    const bytes = body.subarray(index * partBytes, (index + 1) * partBytes);
    const detail = `${problem}. This is part ${index + 1} of ${parts} of its body. Download the parts, and discard their jobs.`;
    const event = partialEvent(message, bytes, detail);
    return { ...event, idScope: `${event.idScope} ${index}` };
  });
}

function describeOversize({ body }: ReceivedMessage, maxSize: number): string {
  return `The message has ${body.length} bytes, and maxSize is ${writeSize(maxSize)}`;
}

function partialEvent(message: ReceivedMessage, bytes: Uint8Array, defect: string): IncomingEvent {
  const event = parkedEvent(message, bytes, defect);
  return { ...event, headers: { ...event.headers, [UNSTORED_HEADER]: String(message.body.length - bytes.length) } };
}

/**
 * An event that is dead-lettered at once. Its id is scoped by a hash of its body, so a corrected message with the same
 * id is not a duplicate.
 */
function parkedEvent(message: ReceivedMessage, body: Uint8Array, defect: string): IncomingEvent {
  const { contentType } = message;
  // The content type is kept for a later correction of the body. Until then, the body is read as plain bytes.
  const type = contentType && PRINTABLE.test(contentType) ? contentType : null;
  const payload = new Payload(body, type, new Payload(body, null).value);
  const reasons = message.deadLetter ? `${message.deadLetter} ${defect}` : defect;
  return {
    ...withPayload(message, payload),
    idScope: `unfit ${hash("sha256", body, "base64url")}`,
    defect: reasons,
  };
}

function withPayload(message: ReceivedMessage, payload: Payload): IncomingEvent {
  const { messageId, correlationId, fields, isRedelivered } = message;
  return {
    payload,
    headers: headersOf(message),
    queries: {},
    isRedelivered,
    fields: { ...fields, eventId: messageId || undefined, correlationId: correlationId || undefined },
  };
}

function headersOf({ properties, system, contentType, messageId, correlationId }: ReceivedMessage) {
  const kept = Object.entries(properties).filter(([name]) => !CREDENTIAL_NAME.test(name));
  const own = Object.entries({ ...system, "message-id": messageId, "correlation-id": correlationId });
  const headers: [string, string | undefined][] = [
    ...kept
      .filter(([name]) => !name.startsWith(BROKER_HEADER_PREFIX))
      .map(([name, value]): [string, string] => [
        name.toLowerCase(),
        typeof value === "string" ? value : writeJson(value),
      ]),
    ...own.map(([name, value]): [string, string | undefined] => [BROKER_HEADER_PREFIX + name, value]),
    [PROPERTIES_HEADER, writeJson(Object.fromEntries(kept))],
    ["content-type", contentType],
  ];
  return Object.fromEntries(headers.filter((header): header is [string, string] => header[1] !== undefined));
}
