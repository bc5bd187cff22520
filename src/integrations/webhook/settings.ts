import { isIP, isIPv6 } from "node:net";
import { z } from "zod";
import { MAX_PAYLOAD_BYTES } from "../../core/payload.ts";
import { duration, oneOrMore, size } from "../../core/settings.ts";
import { expression } from "../../wdl/settings.ts";
import { dataverseAccessSettings } from "../dataverse/source.ts";
import { authSettings } from "./auth/settings.ts";

/** The longest that the server lets a request take. */
const MAX_REPLY_WAIT_MS = 120_000;
const RANGE = /^([\da-f.:]+)(?:\/(\d{1,3}))?$/i;

const NOT_A_RANGE = "This is not an IP address or range. Write one such as 203.0.113.7, 10.0.0.0/8 or 2001:db8::/32.";

const names = oneOrMore(z.string().min(1, "This name is empty. Fill it in, or remove it."));

const handshake = z.strictObject({
  origins: names.optional().describe("The CloudEvents senders to consent to, by DNS name. Any, if left out."),
  subscriptions: names.optional().describe("The Event Grid subscriptions to confirm, by name. Any, if left out."),
});

const reply = z.strictObject({
  route: z.string().describe("The route whose target gives the reply."),
  within: duration
    .refine((ms) => ms <= MAX_REPLY_WAIT_MS, "This wait is too long. Make it 2m or less.")
    .prefault("30s")
    .describe("How long the sender waits. After that it gets 202 and a status URL."),
});

/** One address, or a range in CIDR notation. */
const addressRange = z.string({ error: NOT_A_RANGE }).refine((text) => {
  const [, address = "", prefix = 0] = RANGE.exec(text) ?? [];
  return isIP(address) !== 0 && Number(prefix) <= (isIPv6(address) ? 128 : 32);
}, NOT_A_RANGE);

export const webhookSettings = z
  .strictObject({
    type: z.literal("webhook").describe("Takes events by POST at /hooks/<name>."),
    auth: authSettings.describe("How a sender proves who it is."),
    allow: oneOrMore(addressRange)
      .optional()
      .describe("The IP addresses and CIDR ranges that may send. Any, if left out."),
    maxSize: size
      .refine((bytes) => bytes >= 1 && bytes <= MAX_PAYLOAD_BYTES, "This size is out of range. Make it 1B to 100MB.")
      .prefault("5MB")
      .describe("The largest body accepted, up to 100MB."),
    format: z
      .literal("dataverse")
      .optional()
      .describe("Turns each of Dataverse's messages into the row that it is about."),
    dataverse: dataverseAccessSettings
      .optional()
      .describe("With that format: how to read the environment's rows and changes."),
    splitOn: expression.optional().describe("An expression that gives an array. Each item becomes an event."),
    reply: reply.optional().describe("Keeps the sender waiting for a target's reply."),
    handshake: handshake.prefault({}).describe("Whose requests to subscribe are agreed to."),
  })
  .refine(({ format, dataverse }) => format || !dataverse, {
    path: ["dataverse"],
    error: "This is for Dataverse's messages. Add format: dataverse, or remove it.",
  })
  .refine(({ format, splitOn, reply }) => !format || !(splitOn || reply), {
    path: ["format"],
    error: "Dataverse sends one row at a time, and reads no reply. Remove splitOn and reply.",
  })
  .refine((settings) => !(settings.dataverse?.reconcile && "id" in settings), {
    path: ["id"],
    error: "Reconciliation knows a change that came both ways by its own id for it. Remove this one.",
  });

export type WebhookSettings = z.output<typeof webhookSettings>;

export type HandshakeSettings = z.output<typeof handshake>;
