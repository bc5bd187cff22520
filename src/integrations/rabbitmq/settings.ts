import { z } from "zod";
import { duration } from "../../core/settings.ts";

/** AMQP stores the length of a name, an id or a routing key in one byte. */
export const MAX_NAME_BYTES = 255;

const PORTS = { "amqp:": 5672, "amqps:": 5671 } as const;
const NOT_A_URL =
  "This is not a broker's URL. Write it as in amqps://user@host:5671/vhost, and put the password in password.";

const url = z
  .string()
  .trim()
  .transform((text, context) => {
    const address = readAddress(text);
    if (address === undefined) context.addIssue(NOT_A_URL);
    return address ?? z.NEVER;
  });

const pem = z.string().regex(/-----BEGIN /, "This is not PEM text. Give the file's content, not its path.");

export const shortText = z
  .string()
  .refine((text) => Buffer.byteLength(text) <= MAX_NAME_BYTES, "This is too long. Make it 255 bytes or less.");

export const amqpName = shortText.min(1, "This is empty. Write a name, or remove the key.");

/** The settings of everything that connects to RabbitMQ. */
export const connectionKeys = {
  url: url.describe("The broker, as in amqps://user@host:5671/vhost."),
  password: z.string().min(1).optional().describe("The user's password, unless the URL holds it."),
  tls: z
    .strictObject({
      ca: pem.optional().describe("A private authority's certificate, as PEM text."),
      certificate: pem.optional().describe("A client certificate, as PEM text."),
      key: pem.optional().describe("Its private key, as PEM text."),
    })
    .refine(
      ({ certificate, key }) => !certificate === !key,
      "A client certificate has two parts. Set both certificate and key.",
    )
    .optional()
    .describe("Certificates for amqps. The broker's own is always verified."),
  heartbeat: duration
    .pipe(z.number().min(1_000, "Make it 1s or more.").max(3_600_000, "Make it 1h or less."))
    .prefault("20s")
    .describe("A connection that is silent for twice this long counts as lost."),
};

export type RabbitMqConnectionSettings = z.output<z.ZodObject<typeof connectionKeys>>;

/** Reports a missing user or password, and settings that contradict each other. */
export function checkConnection({ url, password, tls }: RabbitMqConnectionSettings, context: z.RefinementCtx): void {
  const reject = (key: keyof RabbitMqConnectionSettings, message: string) =>
    context.addIssue({ code: "custom", path: [key], message });

  if (!url.username) reject("url", "This URL names no user. Write it as in amqps://user@host.");
  else if (!url.password && !password) reject("url", "The user has no password. Set password.");
  if (url.password && password) reject("password", "The URL holds a password too. Remove one of them.");
  if (tls && url.protocol !== "amqps") reject("tls", "The URL is not one for TLS. Begin it with amqps://.");
}

function readAddress(text: string) {
  const url = URL.parse(text);
  if (!url?.hostname || url.search || url.hash) return undefined;
  if (url.protocol !== "amqp:" && url.protocol !== "amqps:") return undefined;
  try {
    return {
      origin: `${url.protocol}//${url.host}`,
      protocol: url.protocol.slice(0, -1),
      hostname: url.hostname.replace(/^\[|\]$/g, ""),
      port: Number(url.port) || PORTS[url.protocol],
      username: decodeURIComponent(url.username),
      password: decodeURIComponent(url.password),
      // amqplib decodes the virtual host itself.
      vhost: url.pathname.slice(1),
    };
  } catch {
    return undefined;
  }
}
