// The Service Bus connector for local flows.
import type { ServiceBusMessage, ServiceBusReceivedMessage, ServiceBusReceiver } from "@azure/service-bus";
import { z } from "zod";
import type { Clock } from "../../core/clock.ts";
import { getOrMake } from "../../core/collections.ts";
import { type Json, writeJson } from "../../core/json.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import type { ActionReply } from "../../wdl/interpreter/index.ts";
import { defineConnector, type PerformOperation } from "../shared/live/connector.ts";
import type { ActionParameters, LiveInvocation } from "../shared/live/invocation.ts";
import { callRefused, errorReply, flowReply } from "../shared/live/replies.ts";
import { bytesOfBase64Parameter } from "../shared/live/requests.ts";
import {
  amqpToJson,
  BusConnection,
  BusFailure,
  type BusFailureKind,
  loadSdk,
  toApplicationProperty,
} from "./client.ts";
import { type BusNamespace, entityKeys, entityName } from "./settings.ts";
import { attachLink } from "./target.ts";

const DEFAULT_BATCH_SIZE = 20;
const RECEIVE_WAIT_MS = 1_000;
const TICKS_PER_MS = 10_000;
const MAX_ID_LENGTH = 128;
/** As in Power Automate, a message's lock is not renewed automatically. */
const RECEIVER_OPTIONS = { maxAutoLockRenewalDurationInMs: 0, skipParsingBodyAsJson: true };

/** The SDK's name for each text field of the connector's messages. */
const TEXT_FIELDS: Record<string, keyof ServiceBusMessage> = {
  ContentType: "contentType",
  MessageId: "messageId",
  SessionId: "sessionId",
  CorrelationId: "correlationId",
  Label: "subject",
  To: "to",
  ReplyTo: "replyTo",
  ReplyToSessionId: "replyToSessionId",
};

/** The HTTP status that the flow's action gets for each failure. Any other failure counts as getting no reply. */
const FAILURE_STATUSES: Partial<Record<BusFailureKind, number>> = {
  unauthorized: 401,
  missing: 404,
  disabled: 403,
  full: 403,
  busy: 429,
  broken: 500,
  "too-large": 413,
  "needs-sessions": 400,
  "no-sessions": 400,
  refused: 400,
  "lock-lost": 410,
};

interface LockedMessage {
  receiver: ServiceBusReceiver;
  message: ServiceBusReceivedMessage;
}

const OPERATIONS: [string, PerformOperation<LiveBus>][] = [
  ["SendMessage", (bus, invocation) => bus.send(invocation)],
  ...["Queue", "Topic"].flatMap((kind): [string, PerformOperation<LiveBus>][] => [
    [`GetMessagesFrom${kind}WithPeekLock`, (bus, invocation) => bus.receive(invocation)],
    [`CompleteMessageIn${kind}`, complete],
    [`AbandonMessageIn${kind}`, abandon],
    [`DeadLetterMessageIn${kind}`, deadLetter],
  ]),
];

export const serviceBusConnector = defineConnector({
  settings: z.strictObject({
    type: z.literal("service-bus").describe("Azure Service Bus."),
    namespace: entityKeys.namespace,
  }),
  connect({ namespace }, { clock, onClose }) {
    const bus = new LiveBus(namespace, clock);
    onClose(() => bus.close());
    return bus;
  },
  operations: Object.fromEntries(OPERATIONS.map(([id, perform]) => [id, withFailuresAsReplies(perform)])),
  whyUnsupported({ id, parameters }, flow) {
    if (/^GetMessages/i.test(id) && parameters.sessionId) return "Onceflow does not receive from a session here.";
    return /^(?:Abandon|DeadLetter)/i.test(id) && locksOnlyInTrigger(flow)
      ? "Its message was completed when Onceflow stored it. Fail the run instead, which dead-letters the job."
      : undefined;
  },
});

function withFailuresAsReplies(perform: PerformOperation<LiveBus>): PerformOperation<LiveBus> {
  return (bus, invocation) =>
    perform(bus, invocation).catch((error) => {
      const status = error instanceof BusFailure && FAILURE_STATUSES[error.kind];
      if (status) return errorReply(status, error.kind, error.message);
      throw error;
    });
}

async function complete(bus: LiveBus, invocation: LiveInvocation): Promise<ActionReply> {
  // Nothing is left to do for the trigger's message: the source completed it in Service Bus when it stored the event.
  if (locksOnlyInTrigger(invocation.call.flow)) return flowReply(200);
  return bus.settle(invocation, ({ receiver, message }) => receiver.completeMessage(message));
}

function abandon(bus: LiveBus, invocation: LiveInvocation): Promise<ActionReply> {
  return bus.settle(invocation, ({ receiver, message }) => receiver.abandonMessage(message));
}

function deadLetter(bus: LiveBus, invocation: LiveInvocation): Promise<ActionReply> {
  const options = {
    deadLetterReason: invocation.parameters.optional("deadLetterReason") ?? "",
    deadLetterErrorDescription: invocation.parameters.optional("deadLetterErrorDescription") ?? "",
  };
  return bus.settle(invocation, ({ receiver, message }) => receiver.deadLetterMessage(message, options));
}

/** Whether the flow peek-locks a message only in its trigger, so that its actions can refer to no other message. */
function locksOnlyInTrigger({ triggers, allActions }: Flow): boolean {
  const locks = ({ operation }: Step) => operation?.connector === "servicebus" && /PeekLock$/i.test(operation.id);
  return triggers.some(locks) && !allActions.some(locks);
}

/** A connection to one namespace, with the messages that flows have locked through it. */
class LiveBus {
  readonly #namespace: BusNamespace;
  readonly #clock: Clock;
  readonly #receivers = new Map<string, ServiceBusReceiver>();
  /** By lock token. */
  readonly #locked = new Map<string, LockedMessage>();
  #connection: Promise<BusConnection> | undefined;

  constructor(namespace: BusNamespace, clock: Clock) {
    this.#namespace = namespace;
    this.#clock = clock;
  }

  async send(invocation: LiveInvocation): Promise<ActionReply> {
    const { parameters, idempotencyKey, signal } = invocation;
    const message = toSdkMessage(parameters, idempotencyKey);
    const connection = await this.#connect();
    const sender = connection.client.createSender(entityIn(parameters, "entityName"));
    try {
      const batch = await attachLink({ connection, sender }, signal);
      if (!batch.tryAddMessage(message)) throw new BusFailure(connection.address, "too-large");
      invocation.mayHaveTakenEffect = true;
      await connection.call(signal, (options) => sender.sendMessages(message, options));
      return flowReply(200);
    } finally {
      // The result of the send does not depend on closing the sender, so that is not awaited.
      sender.close().catch(() => {});
    }
  }

  async receive({ parameters, signal }: LiveInvocation): Promise<ActionReply> {
    const count = parameters.optional("maxMessageCount")
      ? Number(parameters.matching("maxMessageCount", /^[1-9]\d{0,2}$/, "1 to 999"))
      : DEFAULT_BATCH_SIZE;
    const connection = await this.#connect();
    const receiver = this.#receiverFor(connection, parameters);
    const messages = await connection.call(signal, (options) =>
      receiver.receiveMessages(count, { ...options, maxWaitTimeInMs: RECEIVE_WAIT_MS }),
    );

    for (const [token, { message }] of this.#locked) {
      if (Number(message.lockedUntilUtc) < this.#clock.now()) this.#locked.delete(token);
    }
    for (const message of messages) this.#locked.set(message.lockToken ?? "", { receiver, message });
    return flowReply(200, messages.map(toConnectorMessage));
  }

  async settle(invocation: LiveInvocation, settle: (locked: LockedMessage) => Promise<void>): Promise<ActionReply> {
    const token = invocation.parameters.text("lockToken").toLowerCase();
    const connection = await this.#connect();
    const locked = this.#locked.get(token);
    if (!locked) throw new BusFailure(connection.address, "lock-lost", "this process holds no such lock");

    this.#locked.delete(token);
    invocation.mayHaveTakenEffect = true;
    await connection.call(invocation.signal, () => settle(locked));
    return flowReply(200);
  }

  async close(): Promise<void> {
    const connection = await this.#connection?.catch(() => undefined);
    await connection?.close();
  }

  #connect(): Promise<BusConnection> {
    this.#connection ??= loadSdk().then((sdk) => new BusConnection(sdk, { namespace: this.#namespace }, this.#clock));
    return this.#connection;
  }

  #receiverFor({ client }: BusConnection, parameters: ActionParameters): ServiceBusReceiver {
    const entity = parameters.optional("queueName")
      ? entityIn(parameters, "queueName")
      : `${entityIn(parameters, "topicName")}/Subscriptions/${entityIn(parameters, "subscriptionName")}`;
    const kind = parameters.optional("queueType") ?? parameters.optional("subscriptionType");
    const path = kind?.toLowerCase() === "deadletter" ? `${entity}/$DeadLetterQueue` : entity;
    return getOrMake(this.#receivers, path, () => client.createReceiver(path, RECEIVER_OPTIONS));
  }
}

function entityIn(parameters: ActionParameters, name: string): string {
  const { data } = entityName.safeParse(parameters.text(name));
  if (data) return data;
  throw callRefused(`The parameter ${name} is not a name in Service Bus.`, "Write the name alone.");
}

/** The message id is by default the idempotency key, so that a queue with duplicate detection drops a retry. */
function toSdkMessage(parameters: ActionParameters, idempotencyKey: string): ServiceBusMessage {
  const text = (name: string) => parameters.optional(`message/${name}`);
  const texts = Object.entries(TEXT_FIELDS).flatMap(([name, key]) => (text(name) ? [[key, text(name)]] : []));
  const properties = Object.entries(parameters.object("message/Properties"));
  const ticks = text("TimeToLive") && parameters.matching("message/TimeToLive", /^\d{1,19}$/, "a number of ticks");
  const scheduled = text("ScheduledEnqueueTimeUtc");

  const message: ServiceBusMessage = {
    body: bytesOfBase64Parameter(parameters.value("message/ContentData") ?? ""),
    messageId: idempotencyKey,
    applicationProperties: Object.fromEntries(properties.map(([name, value]) => [name, toApplicationProperty(value)])),
    ...Object.fromEntries(texts),
    ...(ticks && { timeToLive: Math.min(Math.round(Number(ticks) / TICKS_PER_MS), 2 ** 32 - 1) }),
    ...(scheduled && { scheduledEnqueueTimeUtc: readEnqueueTime(scheduled) }),
  };
  if ([message.messageId, message.sessionId].some((id) => String(id).length > MAX_ID_LENGTH)) {
    const problem = `The MessageId or SessionId is longer than ${MAX_ID_LENGTH} characters.`;
    throw callRefused(problem, "Make it from shorter fields.");
  }
  return message;
}

function toConnectorMessage(message: ServiceBusReceivedMessage): Json {
  const { body, applicationProperties = {}, lockToken, sequenceNumber } = message;
  const content = Buffer.isBuffer(body) || typeof body === "string" ? body : writeJson(amqpToJson(body));
  return {
    ContentData: Buffer.from(content).toString("base64"),
    ContentTransferEncoding: "Base64",
    Properties: amqpToJson(applicationProperties),
    ...Object.fromEntries(Object.entries(TEXT_FIELDS).map(([name, key]) => [name, amqpToJson(message[key])])),
    LockToken: lockToken ?? null,
    SequenceNumber: sequenceNumber?.toNumber() ?? null,
  };
}

/** A time without a zone is read as UTC. */
function readEnqueueTime(text: string): Date {
  const time = new Date(text.replace(/(T[\d:.]+)$/, "$1Z"));
  if (/^\d{4}-/.test(text) && !Number.isNaN(time.getTime())) return time;
  throw callRefused("The ScheduledEnqueueTimeUtc is not a time.", "Write one such as 2026-01-05T09:00:00Z.");
}
