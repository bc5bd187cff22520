import type { ServiceBusMessageBatch, ServiceBusSender } from "@azure/service-bus";
import type { Clock } from "../../../core/clock.ts";
import type { Outcome } from "../../../core/job.ts";
import { type ProbeResult, resultOf } from "../../../core/probe.ts";
import { writeSize } from "../../../core/settings.ts";
import type { BrokerSender, SendAttempt } from "../../shared/brokers/target/target.ts";
import { Connection, loadSdk } from "../client/connection.ts";
import { BusFailure } from "../client/failure.ts";
import { classifyFailure } from "./classify.ts";
import { busMessageOf } from "./message.ts";
import type { BusTargetSettings } from "./settings.ts";

interface SenderLink {
  connection: Connection;
  sender: ServiceBusSender;
}

export class BusSender implements BrokerSender {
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
    const result = resultOf(async () => {
      const { maxSizeInBytes } = await attach(link, signal);
      return `${link.connection.address} takes messages of up to ${writeSize(maxSizeInBytes)}. None was sent.`;
    });
    return [await result.finally(() => link.connection.close())];
  }

  async send(sending: SendAttempt): Promise<Outcome> {
    const message = busMessageOf(sending, this.#settings);
    this.#link ??= this.#createLink();
    const link = await this.#link;
    const { connection, sender } = link;
    let hasGoneOut = false;
    try {
      // The broker answers an oversized message by closing the link, which would leave other jobs' messages in doubt.
      const scales = await attach(link, sending.signal);
      if (!scales.tryAddMessage(message)) throw new BusFailure(connection.address, "too-large");

      sending.beforeSend();
      hasGoneOut = true;
      await connection.call(sending.signal, (options) => sender.sendMessages(message, options));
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
    const connection = new Connection(await loadSdk(), this.#settings, this.#clock);
    return { connection, sender: connection.client.createSender(connection.path) };
  }
}

/** Asking for an empty batch is the SDK's one way to connect, sign in and learn the size limit without sending. */
export async function attach({ connection, sender }: SenderLink, signal: AbortSignal): Promise<ServiceBusMessageBatch> {
  const batch = await connection.call(signal, (options) => sender.createMessageBatch(options));
  // A link that is being refused states no limit, and the reason may not have come yet.
  if (!batch.maxSizeInBytes) throw new BusFailure(connection.address, "disconnected", "it refused the link");
  return batch;
}
