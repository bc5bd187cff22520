// What all broker targets share: they make one message from a job, and send it under the job's timeout.

import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { type BrokerMessage, propertiesIn } from "../../../core/broker-message.ts";
import type { Outcome } from "../../../core/job.ts";
import { asName, type JsonObject } from "../../../core/json.ts";
import type { Probe } from "../../../core/probe.ts";
import { Problem } from "../../../core/problem.ts";
import { size, writeDuration, writeSize } from "../../../core/settings.ts";
import type { Delivery, Target, TargetContext } from "../../../core/target.ts";
import { type ExpressionScope, type Template, triggerScope } from "../../../wdl/expressions/index.ts";
import { jsonTemplate, keyExpression } from "../../../wdl/settings.ts";
import { bodyOfValue } from "../../http/request-parts.ts";
import { fileContentOf } from "../files/target/content.ts";

/** What a `BrokerSender` is given for one attempt. */
export interface SendAttempt {
  message: OutgoingMessage;
  /** For evaluating the settings that only this broker has, such as a routing key. */
  scope: ExpressionScope;
  /** Aborted when the attempt times out, or Onceflow stops. */
  signal: AbortSignal;
  /** Call this just before the message is sent. It throws if the attempt is over, and then nothing may be sent. */
  beforeSend(): void;
}

/** The part of a target that is specific to one broker. */
export interface BrokerSender {
  /** Loads the broker's client library, without connecting. */
  open(): Promise<void>;
  probe: Probe;
  /**
   * Sends once, and waits for the broker's confirmation. Rejects with a problem only if no valid message can be made
   * from the event.
   */
  send(sending: SendAttempt): Promise<Outcome>;
  close(): Promise<void>;
}

interface OutgoingMessage extends BrokerMessage {
  messageId: string;
  correlationId: string;
}

type MessageBody = Pick<BrokerMessage, "body" | "contentType">;

/** The settings that all targets which send to a broker have. `maxSize` is what that broker takes by default. */
export function brokerTargetKeys(maxSize: string) {
  return {
    body: jsonTemplate.optional().describe("What to send in place of the event's bytes. It may hold expressions."),
    messageId: keyExpression.optional().describe("The message's id. By default, the job's idempotency key."),
    properties: z
      .record(z.string().min(1), jsonTemplate)
      .default({})
      .describe("Properties to set. A value may hold expressions, and null leaves the property out."),
    forwardProperties: z.boolean().default(true).describe("Whether to send on the properties of a broker's message."),
    maxSize: size.prefault(maxSize).describe("The largest body or file to send."),
    idempotent: z
      .boolean()
      .default(false)
      .describe("Whether to send again what the broker may have taken. Every repeat has the same message id."),
  };
}

type BrokerTargetSettings = z.output<z.ZodObject<ReturnType<typeof brokerTargetKeys>>>;

/** Sends each job as one message. */
export class BrokerTarget implements Target {
  readonly idempotent: boolean;
  readonly probe: Probe = (signal) => this.#sender.probe(signal);
  readonly #sender: BrokerSender;
  readonly #settings: BrokerTargetSettings;
  readonly #context: TargetContext;
  /** For each running attempt, the function that cuts it short. `why` is a clause for the outcome's detail. */
  readonly #underWay = new Set<(why: string) => void>();

  constructor(sender: BrokerSender, settings: BrokerTargetSettings, context: TargetContext) {
    this.idempotent = settings.idempotent;
    this.#sender = sender;
    this.#settings = settings;
    this.#context = context;
  }

  open(): Promise<void> {
    return this.#sender.open();
  }

  deliver(delivery: Delivery): Promise<Outcome> {
    return new Promise((resolve) => {
      const controller = new AbortController();
      let hasGoneOut = false;
      const beforeSend = () => {
        controller.signal.throwIfAborted();
        hasGoneOut = true;
      };
      const end = (outcome: Outcome) => {
        cancelTimeout();
        this.#underWay.delete(cutShort);
        resolve(outcome);
      };
      const cutShort = (why: string) => {
        end(hasGoneOut ? unconfirmed(why) : unsent(why));
        controller.abort();
      };
      const cancelTimeout = this.#context.clock.after(delivery.timeoutMs, () =>
        cutShort(`the timeout of ${writeDuration(delivery.timeoutMs)} ran out`),
      );
      this.#underWay.add(cutShort);
      this.#send(delivery, { signal: controller.signal, beforeSend }).then(end, (error) => {
        if (!controller.signal.aborted) end(this.#outcomeOf(error, hasGoneOut));
      });
    });
  }

  async close(): Promise<void> {
    for (const cutShort of this.#underWay) cutShort("Onceflow was stopping");
    await this.#sender.close();
  }

  async #send(delivery: Delivery, attempt: Pick<SendAttempt, "signal" | "beforeSend">): Promise<Outcome> {
    const message = await messageOf(delivery, this.#settings, this.#context);
    return this.#sender.send({ ...attempt, message, scope: triggerScope(delivery.trigger, this.#context.clock) });
  }

  #outcomeOf(error: unknown, hasGoneOut: boolean): Outcome {
    if (error instanceof Problem) {
      const detail = error.message;
      return error.code === "snapshots-unusable"
        ? { kind: "transient", detail, trouble: "unreachable" }
        : { kind: "invalid", detail };
    }
    const { route, log } = this.#context;
    log.error({ route, err: error }, "message not sent");
    const detail = "Sending failed in a way that Onceflow did not foresee. See the log.";
    return { kind: hasGoneOut ? "unknown" : "transient", detail };
  }
}

function unconfirmed(why: string): Outcome {
  return { kind: "unknown", detail: `The broker had not confirmed the message when ${why}.` };
}

function unsent(why: string): Outcome {
  return { kind: "transient", detail: `The message had not been sent when ${why}.`, trouble: "unreachable" };
}

/** Rejects with a problem if no message can be made from this event. */
async function messageOf(
  delivery: Delivery,
  settings: BrokerTargetSettings,
  { clock, snapshots }: TargetContext,
): Promise<OutgoingMessage> {
  const scope = triggerScope(delivery.trigger, clock);
  const body = settings.body
    ? bodyOfValue(settings.body.evaluate(scope))
    : await readBody(delivery, settings, snapshots);
  checkSize(body.body.length, settings);
  return {
    ...body,
    messageId: settings.messageId ? evaluateName(settings.messageId, scope, "messageId") : delivery.idempotencyKey,
    correlationId: delivery.correlationId,
    properties: propertiesOf(delivery, settings, scope),
  };
}

/** Evaluates the setting `key`, such as `routingKey`. Throws a problem unless it gives text or a number. */
export function evaluateName(template: Template, scope: ExpressionScope, key: string): string {
  const name = asName(template.evaluate(scope));
  if (name !== undefined) return name;
  throw new Problem({
    code: "not-a-name",
    problem: `The target's ${key} gave no text or number.`,
    mend: "Give it a fallback with coalesce().",
  });
}

async function readBody(
  { trigger }: Delivery,
  settings: BrokerTargetSettings,
  snapshots: TargetContext["snapshots"],
): Promise<MessageBody> {
  if (!trigger.file) return { body: trigger.payload.bytes, contentType: trigger.payload.contentType ?? undefined };
  const content = fileContentOf(trigger, snapshots);
  checkSize(content.size, settings);
  return { body: await buffer(content.read()), contentType: trigger.file.contentType };
}

function checkSize(bytes: number, { maxSize }: BrokerTargetSettings): void {
  if (bytes <= maxSize) return;
  throw new Problem({
    code: "message-too-large",
    problem: `The message would have ${bytes} bytes, and the target's maxSize is ${writeSize(maxSize)}.`,
    mend: "Raise maxSize if the broker takes more, or set a body that says where the content is.",
  });
}

function propertiesOf(
  { trigger, traceparent }: Delivery,
  settings: BrokerTargetSettings,
  scope: ExpressionScope,
): JsonObject {
  const properties = new Map(Object.entries(settings.forwardProperties ? propertiesIn(trigger.headers) : {}));
  if (trigger.file) properties.set("x-onceflow-file-path", trigger.file.path);
  if (traceparent) properties.set("traceparent", traceparent);
  for (const [name, template] of Object.entries(settings.properties)) {
    const value = template.evaluate(scope);
    if (value === null) properties.delete(name);
    else properties.set(name, value);
  }
  return Object.fromEntries(properties);
}
