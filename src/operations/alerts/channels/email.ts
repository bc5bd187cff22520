import { z } from "zod";
import { entraSettingsFor } from "../../../clients/entra/settings.ts";
import { MailClient } from "../../../clients/mail/client.ts";
import { oneOrMore } from "../../../core/settings.ts";
import { type AlertMessage, plainTextOf } from "../message.ts";
import { type ChannelSettings, SEND_TIMEOUT_MS } from "./channel.ts";

const PORTS = { starttls: 587, implicit: 465, none: 25 };

const address = z
  .string()
  .max(254)
  .regex(/^[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+$/, "This is not one address. Write it bare, as in ops@example.com.");

export const email = z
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
    from: address.describe("The sender's address."),
    to: oneOrMore(address).describe("The address, or the list of addresses, to send to."),
  })
  .refine(({ username, password, auth }) => [password, auth].filter(Boolean).length === (username ? 1 : 0), {
    error: "Signing in takes a username, and either a password or auth. Give both, or neither.",
  })
  .refine(({ tls, username }) => tls !== "none" || username === undefined, {
    path: ["tls"],
    error: "The credential would be sent unencrypted. Use starttls or implicit, or do not sign in.",
  })
  .transform(({ type, from, to, ...server }): ChannelSettings => {
    const { tls = server.port === PORTS.implicit ? "implicit" : "starttls", port = PORTS[tls] } = server;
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

function mailOf(message: AlertMessage) {
  return { id: message.id, subject: `[Onceflow] ${message.title}`, text: `${plainTextOf(message)}\n` };
}
