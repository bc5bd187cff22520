// The types of alert channel (webhook, Teams and email): the settings of each, and how each sends a message.

import { z } from "zod";
import { entraSettingsFor } from "../../clients/entra/settings.ts";
import { HttpClient, type HttpRequest } from "../../clients/http/client.ts";
import { probeOrigin } from "../../clients/http/probe.ts";
import { headerOf, readRetryAfter } from "../../clients/http/result.ts";
import { type HttpUrl, urlSetting } from "../../clients/http/url.ts";
import { MailClient } from "../../clients/mail.ts";
import type { Clock } from "../../core/clock.ts";
import type { ProbeResult } from "../../core/probe.ts";
import { oneOrMore } from "../../core/settings.ts";
import { type AlertMessage, plainTextOf } from "./message.ts";

/** The timeout of one attempt to send, on any channel. */
export const SEND_TIMEOUT_MS = 12_000;
const RESERVED_HEADERS =
  /^(?:host|connection|keep-alive|upgrade|expect|transfer-encoding|content-.*|idempotency-key)$/i;
const WORD_JOINER = "\u2060";
/** Where to insert an invisible WORD_JOINER, so that Teams neither makes a link of a URL nor expands `{{DATE(…)}}`. */
const LINK_OR_TEMPLATE = /(?<=:)(?=\/\/)|(?<=www)(?=\.)|(?<=\{)(?=\{)/gi;
const SMTP_PORTS = { starttls: 587, implicit: 465, none: 25 };

export interface ChannelResult {
  delivered: boolean;
  /** What went wrong, without any secret. If `delivered` is true, it says that some recipients were refused. */
  error: string | null;
  retryAfterMs?: number | undefined;
}

export interface AlertChannel {
  send(message: AlertMessage): Promise<ChannelResult>;
  /** Aborts any send that is under way. */
  close(): Promise<void>;
}

/** A channel's parsed settings. URLs and passwords are held only in closures, so they cannot be logged. */
type ChannelSettings = {
  type: string;
  open(clock: Clock): AlertChannel;
  /** Tests the connection as far as is possible without sending a message. */
  probe(clock: Clock, signal: AbortSignal): Promise<ProbeResult>;
};

export const extraHeaders = z
  .record(
    z
      .string()
      .regex(/^[\w-]+$/, "This is not a header's name. Write letters, digits and dashes.")
      .refine((name) => !RESERVED_HEADERS.test(name), "Onceflow sets this header itself. Remove it."),
    z.string().regex(/^[ -~]*$/, "A header cannot carry a line break or a character outside ASCII. Remove it."),
  )
  .default({})
  .describe("More headers to send, such as Authorization.");

const mailAddress = z
  .string()
  .max(254)
  .regex(/^[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+$/, "This is not one address. Write it bare, as in ops@example.com.");

const webhook = z
  .strictObject({
    type: z.literal("webhook").describe("Posts each notice as JSON."),
    url: urlSetting.describe("Where to post. It is treated as a secret."),
    headers: extraHeaders,
  })
  .transform(({ type, url, headers }) => httpChannel(type, url, headers, webhookBodyOf));

const teams = z
  .strictObject({
    type: z.literal("teams").describe("Posts each notice as an Adaptive Card, through a Teams workflow."),
    url: urlSetting.describe("The URL of the workflow's trigger. It is treated as a secret."),
  })
  .transform(({ type, url }) => httpChannel(type, url, {}, teamsCardOf));

const email = z
  .strictObject({
    type: z.literal("email").describe("Sends each notice as plain text, over SMTP."),
    host: z
      .string()
      .regex(/^(?:[\w.-]+|[\da-f]*:[\da-f:.]*:[\da-f.]*)$/i, "This is not a host. Write it with no scheme and no port.")
      .describe("The mail server."),
    port: z.int().min(1).max(65_535).optional().describe("By default 587, 465 or 25, to suit tls."),
    tls: z
      .enum(["starttls", "implicit", "none"])
      .optional()
      .describe("How the connection is encrypted. By default starttls, or implicit on port 465."),
    ca: z
      .string()
      .regex(/-----BEGIN CERTIFICATE-----/, "This is not a certificate. Give its text, in PEM.")
      .optional()
      .describe("The certificate of a private authority to trust in place of the usual ones, in PEM."),
    username: z.string().min(1).optional().describe("Whom to sign in as."),
    password: z.string().min(1).optional().describe("That user's password."),
    auth: entraSettingsFor("https://outlook.office365.com")
      .optional()
      .describe("In place of a password: an app that may send as that user, for Exchange Online."),
    from: mailAddress.describe("The sender's address."),
    to: oneOrMore(mailAddress).describe("The address, or the list of addresses, to send to."),
  })
  .refine(({ username, password, auth }) => [password, auth].filter(Boolean).length === (username ? 1 : 0), {
    error: "Signing in takes a username, and either a password or auth. Give both, or neither.",
  })
  .refine(({ tls, username }) => tls !== "none" || username === undefined, {
    path: ["tls"],
    error: "The credential would be sent unencrypted. Use starttls or implicit, or do not sign in.",
  })
  .transform(({ type, from, to, ...server }): ChannelSettings => {
    const { tls = server.port === SMTP_PORTS.implicit ? "implicit" : "starttls", port = SMTP_PORTS[tls] } = server;
    return {
      type,
      probe: (clock, signal) => new MailClient({ ...server, tls, port }, clock).probe(SEND_TIMEOUT_MS, signal),
      open(clock) {
        const client = new MailClient({ ...server, tls, port }, clock);
        return {
          send: (message) => client.send({ from, to, ...mailOf(message) }, SEND_TIMEOUT_MS),
          close: () => client.close(),
        };
      },
    };
  });

export const channelSettings = z.discriminatedUnion("type", [webhook, teams, email]);

export function jsonPost(url: HttpUrl, headers: Record<string, string>, content: object): HttpRequest {
  const body = Buffer.from(JSON.stringify(content));
  return { ...url, method: "POST", headers: { ...headers, "content-type": "application/json" }, body };
}

/** Makes one call for a channel or the heartbeat. An error never quotes the reply, which may repeat the secret URL. */
export async function sendRequest(client: HttpClient, clock: Clock, request: HttpRequest): Promise<ChannelResult> {
  const result = await client.send(request, SEND_TIMEOUT_MS);
  if (result.kind !== "reply") return { delivered: false, error: `The call failed, because ${result.cause}.` };
  if (result.status < 300) return { delivered: true, error: null };
  return {
    delivered: false,
    error: `The receiver answered ${result.status}${result.status < 400 ? ", and redirects are not followed" : ""}.`,
    retryAfterMs: readRetryAfter(headerOf(result, "retry-after") ?? "", clock.now()),
  };
}

/** A channel that posts each message to `url`, as the JSON that `render` makes of the message. */
function httpChannel(
  type: string,
  url: HttpUrl,
  headers: Record<string, string>,
  render: (message: AlertMessage) => object,
): ChannelSettings {
  return {
    type,
    probe: (_clock, signal) => probeOrigin(url.origin, signal),
    open(clock) {
      const client = new HttpClient(clock);
      const requestOf = (message: AlertMessage) =>
        jsonPost(url, { ...headers, "idempotency-key": message.id }, render(message));
      return { send: (message) => sendRequest(client, clock, requestOf(message)), close: () => client.close() };
    },
  };
}

/** `text` holds the whole message, for a receiver that shows no other field. */
function webhookBodyOf(message: AlertMessage) {
  const { id, state, title, link, alert } = message;
  return { id, state, title, text: `${title}\n\n${plainTextOf(message)}`, link, alert };
}

/** Puts all text into `TextRun`s, because Teams would read a `TextBlock` or a `FactSet` as Markdown. */
function teamsCardOf({ state, title, text, isUrgent, facts, link, traceLink }: AlertMessage) {
  const color = isUrgent ? "Attention" : state === "cleared" ? "Good" : "Default";
  const content = {
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      textLine([textRun(title, { weight: "Bolder", size: "Medium", color })]),
      textLine([textRun(text)]),
      ...facts.map(([label, value], at) =>
        textLine([textRun(`${label}: `, { weight: "Bolder" }), textRun(value)], at === 0 ? "Medium" : "None"),
      ),
    ],
    actions: [button("Open in Onceflow", link), ...(traceLink ? [button("The event's trace", traceLink)] : [])],
  };
  const contentType = "application/vnd.microsoft.card.adaptive";
  return { type: "message", attachments: [{ contentType, contentUrl: null, content }] };
}

function button(title: string, url: string) {
  return { type: "Action.OpenUrl", title, url };
}

function textLine(inlines: object[], spacing = "Default") {
  return { type: "RichTextBlock", spacing, inlines };
}

function textRun(text: string, style = {}) {
  return { type: "TextRun", text: text.replace(LINK_OR_TEMPLATE, WORD_JOINER), ...style };
}

function mailOf(message: AlertMessage) {
  return { id: message.id, subject: `[Onceflow] ${message.title}`, text: `${plainTextOf(message)}\n` };
}
