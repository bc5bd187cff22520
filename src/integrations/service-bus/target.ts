import type { ServiceBusMessage, ServiceBusMessageBatch, ServiceBusSender } from "@azure/service-bus";
import { z } from "zod";
import type { Clock } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import { type ProbeResult, probeResultOf } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import { writeSize } from "../../core/settings.ts";
import type { TargetType } from "../../core/target.ts";
import { keyExpression } from "../../wdl/settings.ts";
import {
  type BrokerSender,
  BrokerTarget,
  brokerTargetKeys,
  evaluateName,
  type SendAttempt,
} from "../shared/brokers/target.ts";
import { BusConnection, BusFailure, type BusFailureKind, loadSdk, toApplicationProperty } from "./client.ts";
import { checkEntity, entityKeys } from "./settings.ts";

const MAX_ID_LENGTH = 128;

/** The failures with which the broker says that it has not taken the message, and the outcome of each. */
const REFUSALS: Partial<Record<BusFailureKind, Pick<Outcome, "kind" | "trouble">>> = {
  unauthorized: { kind: "transient", trouble: "unauthorized" },
  missing: { kind: "transient", trouble: "switched-off" },
  disabled: { kind: "transient", trouble: "switched-off" },
  full: { kind: "transient", trouble: "unreachable" },
  busy: { kind: "transient", trouble: "throttled" },
  "too-large": { kind: "permanent" },
  "needs-sessions": { kind: "permanent" },
  refused: { kind: "permanent" },
};

const settings = z
  .strictObject({
    type: z.literal("service-bus").describe("Sends each job as a message to a queue or topic of Azure Service Bus."),
    ...entityKeys,
    sessionId: keyExpression.optional().describe("The message's session. An entity with sessions needs it."),
    subject: keyExpression.optional().describe("The message's subject, which the portal calls its label."),
    ...brokerTargetKeys("1MB"),
  })
  .superRefine(checkEntity);

type BusTargetSettings = z.output<typeof settings>;

interface SenderLink {
  connection: BusConnection;
  sender: ServiceBusSender;
}

export const serviceBusTarget: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new BrokerTarget(new BusSender(settings, context.clock), settings, context),
};

class BusSender implements BrokerSender {
  readonly #settings: BusTargetSettings;
  readonly #clock: Clock;
  #link: Promise<SenderLink> | undefined;

  constructor(settings: BusTargetSettings, clock: Clock) {
    this.#settings = settings;
    this.#clock = clock;
  }

  async open(): Promise<void> {
    await loadSdk();
  }

  async probe(signal: AbortSignal): Promise<ProbeResult[]> {
    const link = await this.#createLink();
    const result = probeResultOf(async () => {
      const { maxSizeInBytes } = await attachLink(link, signal);
      return `${link.connection.address} takes messages of up to ${writeSize(maxSizeInBytes)}. None was sent.`;
    });
    return [await result.finally(() => link.connection.close())];
  }

  async send(attempt: SendAttempt): Promise<Outcome> {
    const message = busMessageOf(attempt, this.#settings);
    this.#link ??= this.#createLink();
    const link = await this.#link;
    const { connection, sender } = link;
    let hasGoneOut = false;
    try {
      // The size is checked first. The broker answers an oversized message by closing the link, which would leave other
      // jobs' messages in doubt.
      const batch = await attachLink(link, attempt.signal);
      if (!batch.tryAddMessage(message)) throw new BusFailure(connection.address, "too-large");

      attempt.beforeSend();
      hasGoneOut = true;
      await connection.call(attempt.signal, (options) => sender.sendMessages(message, options));
      return { kind: "done", detail: "Service Bus confirmed the message." };
    } catch (error) {
      if (!(error instanceof BusFailure)) throw error;
      return classifyFailure(error, hasGoneOut);
    }
  }

  async close(): Promise<void> {
    await (await this.#link)?.connection.close();
  }

  async #createLink(): Promise<SenderLink> {
    const connection = new BusConnection(await loadSdk(), this.#settings, this.#clock);
    return { connection, sender: connection.client.createSender(connection.path) };
  }
}

/**
 * Connects, signs in and learns the size limit, without sending. The SDK does that only when asked for an empty batch.
 */
export async function attachLink(
  { connection, sender }: SenderLink,
  signal: AbortSignal,
): Promise<ServiceBusMessageBatch> {
  const batch = await connection.call(signal, (options) => sender.createMessageBatch(options));
  // No size limit means that the broker is refusing the AMQP link. Its error with the reason may not have come yet.
  if (!batch.maxSizeInBytes) throw new BusFailure(connection.address, "disconnected", "it refused the link");
  return batch;
}

/** Throws a problem if no valid message can be made from the event. */
function busMessageOf({ message, scope }: SendAttempt, { sessionId, subject }: BusTargetSettings): ServiceBusMessage {
  const { body, contentType, correlationId } = message;
  const properties = Object.entries(message.properties).map(([name, value]) => [name, toApplicationProperty(value)]);
  return {
    // The SDK would encode anything but a Buffer as JSON.
    body: Buffer.from(body.buffer, body.byteOffset, body.length),
    messageId: checkLength(message.messageId, "messageId"),
    correlationId,
    applicationProperties: Object.fromEntries(properties),
    ...(contentType && { contentType }),
    ...(sessionId && { sessionId: checkLength(evaluateName(sessionId, scope, "sessionId"), "sessionId") }),
    ...(subject && { subject: evaluateName(subject, scope, "subject") }),
  };
}

function checkLength(id: string, key: string): string {
  if (id.length <= MAX_ID_LENGTH) return id;
  throw new Problem({
    code: "id-too-long",
    problem: `The target's ${key} gave ${id.length} characters, and Service Bus takes ${MAX_ID_LENGTH}.`,
    mend: "Make it from shorter fields.",
  });
}

function classifyFailure(failure: BusFailure, hasGoneOut: boolean): Outcome {
  const detail = failure.message;
  const refusal = REFUSALS[failure.kind];
  if (refusal) return { ...refusal, detail };
  return hasGoneOut
    ? { kind: "unknown", detail: `The message was sent and may have arrived. ${detail}` }
    : { kind: "transient", trouble: "unreachable", detail: `The message was not sent. ${detail}` };
}
