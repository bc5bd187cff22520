import type { ServiceBusReceivedMessage, ServiceBusReceiver } from "@azure/service-bus";
import { z } from "zod";
import { backoffMs } from "../../core/backoff.ts";
import { type Clock, DAY_MS, sleep, WakeSignal } from "../../core/clock.ts";
import { asName, writeJson } from "../../core/json.ts";
import { type ProbeResult, probeResultOf, untried } from "../../core/probe.ts";
import type { SourceContext, SourceType } from "../../core/source.ts";
import type { Watch } from "../../core/watch.ts";
import {
  BrokerIntake,
  brokerSourceKeys,
  type ReceivedMessage,
  ROOM_CHECK_MS,
  type UnsettledMessage,
} from "../shared/brokers/source.ts";
import { SourceHealth } from "../shared/health.ts";
import { amqpToJson, BusConnection, BusFailure, failureOf, loadSdk } from "./client.ts";
import { checkEntity, entityKeys } from "./settings.ts";

const READ_BACKOFF = { firstMs: 250, maxMs: 30_000 };

const RECEIVER_OPTIONS = {
  skipParsingBodyAsJson: true,
  skipConvertingDate: true,
  // Service Bus counts a delivery each time that a message's lock runs out, and dead-letters it after too many. So
  // locks are renewed for as long as a commit may have to wait.
  maxAutoLockRenewalDurationInMs: 7 * DAY_MS,
};
/** How long a read waits for a batch. The SDK gathers messages for one second, and needs another to end the read. */
const BATCH_WAIT_MS = 2_000;
const IDLE_WAIT_MS = 20_000;
/**
 * How long to wait for Service Bus to confirm that a message is completed or dead-lettered. If the connection broke,
 * the SDK would wait a minute, and hold up the next read.
 */
const SETTLE_WAIT_MS = 2_000;
const NO_SESSION_PAUSE_MS = 1_000;
/** A dead-letter reason from Service Bus may quote a payload. It is shown only if it matches this, as a name does. */
const PLAIN_REASON = /^[\w .-]{1,64}$/;
const SESSIONS_UNTRIED = untried(
  "Whether it has sessions shows only when a message is locked. The source says so at its start if sessions is wrong.",
);

const settings = z
  .strictObject({
    type: z.literal("service-bus").describe("Makes an event of each message in a queue of Azure Service Bus."),
    ...entityKeys,
    subscription: z
      .string()
      .regex(/^[a-z\d](?:[\w.-]{0,48}\w)?$/i, "This is not a subscription's name. Write the name alone.")
      .optional()
      .describe("With topic: the subscription to read. It must exist."),
    sessions: z.boolean().default(false).describe("Whether the queue or subscription has sessions enabled."),
    sessionsAtOnce: z.int().min(1).max(100).default(16).describe("With sessions: how many are read at a time."),
    deadLetters: z
      .enum(["leave", "also", "only"], "This is not a choice for the dead-letter queue. Write leave, also or only.")
      .default("leave")
      .describe("Whether to move the messages of its dead-letter queue to the dead-letter desk."),
    prefetch: z.int().min(1).max(1_000).default(100).describe("The most messages that one read locks."),
    ...brokerSourceKeys,
  })
  .superRefine((settings, context) => {
    checkEntity(settings, context);
    if (Boolean(settings.topic) !== Boolean(settings.subscription)) {
      context.addIssue("A topic is read through a subscription. Set both topic and subscription, or queue alone.");
    }
  });

type BusSourceSettings = z.output<typeof settings>;

/**
 * Reads and stores one batch, and says whether that emptied the queue. Rejects with a `BusFailure`, or with the error
 * that ended the watch turn.
 */
type ReadBatch = () => Promise<boolean>;

export const serviceBusSource: SourceType<typeof settings> = {
  settings,
  create: (settings, context) => {
    const intake = new BrokerIntake(settings, context.clock);
    return {
      waitsForRoom: true,
      async open() {
        await loadSdk();
      },
      watch: (watch) => watchEntity(settings, context, watch, intake),
      probe: (signal) => probeEntity(settings, context.clock, signal),
    };
  },
};

async function watchEntity(
  settings: BusSourceSettings,
  context: SourceContext,
  watch: Watch,
  intake: BrokerIntake,
): Promise<void> {
  const { clock } = context;
  const { signal } = watch;
  await intake.checkStore(watch);
  const health = await SourceHealth.begin(context, watch);

  async function keepReading(label: string, read: ReadBatch): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      if (!watch.hasRoom()) {
        await sleep(clock, ROOM_CHECK_MS, signal);
        continue;
      }
      try {
        if (await read()) health.caughtUpAt = clock.now();
        health.clear(label);
        failures = 0;
      } catch (error) {
        if (signal.aborted || !(error instanceof BusFailure)) throw error;
        // Azure closes connections during its own updates, so only a second failure in a row needs action.
        health.raise(label, `Its ${label} cannot be read. ${error.message}`, failures > 0);
        await sleep(clock, backoffMs(READ_BACKOFF, ++failures), signal);
      }
    }
  }

  const connection = new BusConnection(await loadSdk(), settings, clock);
  try {
    const reads = readsOf(new EntityReader(connection, settings, context, watch, intake), settings);
    await Promise.all(reads.map(([label, read]) => keepReading(label, read)));
  } finally {
    await connection.close();
  }
}

function readsOf(
  reader: EntityReader,
  { deadLetters, sessions, sessionsAtOnce }: BusSourceSettings,
): [string, ReadBatch][] {
  const deadLetterReads: [string, ReadBatch][] =
    deadLetters === "leave" ? [] : [["dead letters", reader.deadLetters()]];
  if (deadLetters === "only") return deadLetterReads;
  if (!sessions) return [["messages", reader.messages()], ...deadLetterReads];
  return [
    ...Array.from({ length: sessionsAtOnce }, (): [string, ReadBatch] => ["sessions", reader.sessions()]),
    ...deadLetterReads,
  ];
}

/**
 * Reads a queue or subscription: its messages, its sessions or its dead letters. A batch is stored before the next is
 * received.
 */
class EntityReader {
  readonly #connection: BusConnection;
  readonly #settings: BusSourceSettings;
  readonly #context: SourceContext;
  readonly #watch: Watch;
  readonly #intake: BrokerIntake;

  constructor(
    connection: BusConnection,
    settings: BusSourceSettings,
    context: SourceContext,
    watch: Watch,
    intake: BrokerIntake,
  ) {
    this.#connection = connection;
    this.#settings = settings;
    this.#context = context;
    this.#watch = watch;
    this.#intake = intake;
  }

  messages(): ReadBatch {
    const { client, path } = this.#connection;
    return this.#readerOf(client.createReceiver(path, RECEIVER_OPTIONS), false);
  }

  deadLetters(): ReadBatch {
    const { client, path } = this.#connection;
    return this.#readerOf(client.createReceiver(path, { ...RECEIVER_OPTIONS, subQueueType: "deadLetter" }), true);
  }

  /** Reads one batch from the next free session and releases the session, so that a busy one keeps no other waiting. */
  sessions(): ReadBatch {
    const { client, path } = this.#connection;
    const { signal } = this.#watch;
    const peekReceiver = client.createReceiver(path);
    return async () => {
      const receiver = await this.#connection
        .call(signal, (options) => client.acceptNextSession(path, { ...RECEIVER_OPTIONS, ...options }))
        .catch(ignoreNoFreeSession);
      if (!receiver) {
        // No free session and an unreachable broker both cause a timeout. Only an unreachable one fails this peek.
        await this.#connection.call(signal, (options) => peekReceiver.peekMessages(1, options));
        await sleep(this.#context.clock, NO_SESSION_PAUSE_MS, signal);
        return true;
      }
      try {
        await this.#store(receiver, await this.#receive(receiver, this.#settings.prefetch, BATCH_WAIT_MS), false);
        return false;
      } finally {
        await this.#connection.call(signal, () => receiver.close());
      }
    };
  }

  #readerOf(receiver: ServiceBusReceiver, isDeadLetterQueue: boolean): ReadBatch {
    const { prefetch } = this.#settings;
    let isIdle = false;
    return async () => {
      // An idle reader asks for a single message, which then arrives without waiting for a batch to fill.
      const [limit, waitMs] = isIdle ? [1, IDLE_WAIT_MS] : [prefetch, BATCH_WAIT_MS];
      isIdle = false;
      const messages = await this.#receive(receiver, limit, waitMs);
      await this.#store(receiver, messages, isDeadLetterQueue);
      isIdle = messages.length === 0;
      return messages.length < limit;
    };
  }

  #receive(receiver: ServiceBusReceiver, limit: number, maxWaitTimeInMs: number) {
    return this.#connection.call(this.#watch.signal, (options) =>
      receiver.receiveMessages(limit, { ...options, maxWaitTimeInMs }),
    );
  }

  #store(
    receiver: ServiceBusReceiver,
    messages: ServiceBusReceivedMessage[],
    isDeadLetterQueue: boolean,
  ): Promise<void> {
    const unsettled: UnsettledMessage[] = messages.map((received) => ({
      message: isDeadLetterQueue ? deadLetterOf(received) : messageOf(received),
      complete: () => this.#awaitSettlement(receiver.completeMessage(received)),
      moveToDeadLetters: (deadLetterErrorDescription: string) =>
        this.#awaitSettlement(
          receiver.deadLetterMessage(received, { deadLetterReason: "TooLargeForOnceflow", deadLetterErrorDescription }),
        ),
    }));
    return this.#intake.storeAndSettle(unsettled, this.#watch);
  }

  async #awaitSettlement(settling: Promise<void>): Promise<void> {
    const { name: source, log, clock } = this.#context;
    const ended = new WakeSignal();
    void settling
      .catch((error) => {
        const detail = failureOf(this.#connection.address, error).message;
        log.warn({ source, detail }, "message stored but not settled");
      })
      .then(() => ended.wake());
    await ended.sleep(clock, SETTLE_WAIT_MS);
  }
}

function ignoreNoFreeSession(error: unknown): undefined {
  if (!(error instanceof BusFailure && (error.kind === "silent" || error.kind === "lock-lost"))) throw error;
}

function messageOf(received: ServiceBusReceivedMessage): ReceivedMessage {
  // The dead-letter reason is removed from the properties, or a broker target would send it on with the message.
  const { DeadLetterReason, DeadLetterErrorDescription, ...properties } = received.applicationProperties ?? {};
  return {
    ...bodyOf(received),
    messageId: amqpToName(received.messageId),
    correlationId: amqpToName(received.correlationId),
    isRedelivered: Boolean(received.deliveryCount),
    properties: Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, amqpToJson(value)])),
    system: {
      subject: received.subject,
      "session-id": received.sessionId,
      "reply-to": received.replyTo,
      "reply-to-session-id": received.replyToSessionId,
      to: received.to,
      "partition-key": received.partitionKey,
      "sequence-number": received.sequenceNumber?.toString(),
      "enqueued-at": received.enqueuedTimeUtc?.toJSON(),
      "dead-letter-reason": amqpToName(DeadLetterReason),
      "dead-letter-description": amqpToName(DeadLetterErrorDescription),
    },
    fields: { subject: received.sessionId },
  };
}

function deadLetterOf(received: ServiceBusReceivedMessage): ReceivedMessage {
  const message = messageOf(received);
  const reason = message.system["dead-letter-reason"] ?? "";
  const deadLetter = PLAIN_REASON.test(reason)
    ? `Service Bus dead-lettered the message: ${reason.replace(/\.$/, "")}.`
    : "Service Bus dead-lettered the message. Any reason is in the header :dead-letter-reason.";
  return { ...message, deadLetter };
}

/**
 * The body as bytes. A sender that does not use Azure's SDKs may send a typed AMQP value instead, which becomes JSON.
 */
function bodyOf(received: ServiceBusReceivedMessage): Pick<ReceivedMessage, "body" | "contentType"> {
  const { body, contentType } = received;
  if (Buffer.isBuffer(body)) return { body, contentType };
  if (body === undefined || body === null) return { body: new Uint8Array(), contentType };
  if (typeof body === "string") return { body: Buffer.from(body), contentType };
  if (received._rawAmqpMessage.bodyType === "data") return { body: Buffer.concat(body), contentType };
  return { body: Buffer.from(writeJson(amqpToJson(body))), contentType: "application/json" };
}

function amqpToName(value: unknown): string | undefined {
  return asName(amqpToJson(value));
}

/** Probes by peeking, which locks no message and does not raise its delivery count. */
async function probeEntity(settings: BusSourceSettings, clock: Clock, signal: AbortSignal) {
  const connection = new BusConnection(await loadSdk(), settings, clock);
  const { client, path, address } = connection;
  const peek = (suffix: string) =>
    probeResultOf(async () => {
      const receiver = client.createReceiver(path + suffix);
      const peeked = await connection.call(signal, (options) => receiver.peekMessages(1, options));
      return `${address}${suffix} can be read, and ${peeked.length > 0 ? "has messages" : "is empty"}.`;
    });
  try {
    const results: ProbeResult[] = [];
    if (settings.deadLetters !== "only") results.push(await peek(""));
    if (results[0]?.status === "failed") return results;
    if (settings.deadLetters !== "leave") results.push(await peek("/$DeadLetterQueue"));
    return settings.sessions ? [...results, SESSIONS_UNTRIED] : results;
  } finally {
    await connection.close();
  }
}
