import { z } from "zod";
import { isHttpsOrLoopback } from "../../../clients/http/addresses.ts";
import { HEADER_NAME } from "../../../clients/http/headers.ts";
import { duration, oneOrMore } from "../../../core/settings.ts";
import type { SecretList } from "./auth.ts";

const text = z.string().min(1, "This is empty. Fill it in.");

const secret = z
  .string({ error: "This secret is not text. Put it in quotes." })
  .regex(/\S/, { error: "This secret is empty, so anyone could use it. Set it to the sender's secret.", abort: true });

const base64Secret = secret.regex(
  /^(?:whsec_)?[A-Za-z\d+/]{2,}={0,2}$/,
  "This secret is not base64. Copy it whole from the sender, with its whsec_ prefix if it has one.",
);

function secrets(item = secret) {
  return z
    .array(item, { error: "This needs a list of secrets. Write secrets: [...], even for one." })
    .refine((list): list is SecretList => list.length > 0, "This list is empty. Add the sender's secret.")
    .describe("Any one of these is enough. List the new secret beside the old while you rotate them.");
}

const headerName = z
  .string()
  .regex(HEADER_NAME, "This is not a header's name. Write one such as X-Signature, with no colon or space.")
  .toLowerCase();

const tolerance = duration.prefault("5m").describe("How far the signed time may be from ours, either way.");

const keySetUrl = z
  .string()
  .refine(
    (url) => URL.canParse(url) && isHttpsOrLoopback(new URL(url)),
    "This is not an https URL. Write the jwks_uri of the issuer; plain http is for localhost only.",
  );

const hmac = z.strictObject({
  type: z.literal("hmac").describe("An HMAC of the body, in a header of your choice."),
  secrets: secrets(),
  header: headerName.describe("The header that holds the signature."),
  algorithm: z.enum(["sha1", "sha256", "sha384", "sha512"]).default("sha256").describe("The hash function."),
  encoding: z.enum(["hex", "base64", "base64url"]).default("hex").describe("How the signature is written."),
  prefix: z.string().default("").describe("The text before the signature, such as sha256=."),
  timestamp: z
    .strictObject({ header: headerName.describe("The header that holds the time, in Unix seconds."), tolerance })
    .optional()
    .describe("Set this if the sender signs <timestamp>.<body> rather than the body alone."),
});

const token = z.strictObject({
  type: z.literal("token").describe("A shared token. By default in Authorization: Bearer, or in ?access_token=."),
  secrets: secrets(),
  header: headerName.optional().describe("The header that holds the token."),
  query: text.optional().describe("The query parameter that holds the token."),
});

const basic = z.strictObject({
  type: z.literal("basic").describe("HTTP Basic authentication, with the secrets as passwords."),
  username: text.regex(/^[^:]*$/, "A user name cannot hold a colon. Remove it.").describe("The sender's user name."),
  secrets: secrets(),
});

const NO_CLAIMS =
  "Without claims, anyone who can get a token from this issuer could send. Name the sender, as in claims: { appid: ITS-CLIENT-ID } or claims: { roles: Events.Send }.";

const jwt = z.strictObject({
  type: z.literal("jwt").describe("A bearer token signed by an issuer such as Microsoft Entra ID."),
  keySet: keySetUrl.describe("The URL of the issuer's public keys (JWKS)."),
  issuer: oneOrMore(text).describe("The token's iss must be one of these."),
  audience: oneOrMore(text).describe("The token's aud must be one of these."),
  claims: z
    .record(z.string(), oneOrMore(text), {
      error: ({ code, input }) => (code === "invalid_type" && (input ?? null) === null ? NO_CLAIMS : undefined),
    })
    .refine((claims) => Object.keys(claims).length > 0, NO_CLAIMS)
    .describe(
      "The claims that name the sender, such as appid or roles. Each must hold one of the values given for it.",
    ),
});

const choices = [
  z.strictObject({ type: z.literal("none").describe("Anyone who can reach the URL may send.") }),
  z.strictObject({
    type: z.literal("standard-webhooks").describe("A Standard Webhooks signature."),
    secrets: secrets(base64Secret),
    tolerance,
  }),
  z.strictObject({ type: z.literal("svix").describe("Svix's signature."), secrets: secrets(base64Secret), tolerance }),
  z.strictObject({ type: z.literal("github").describe("GitHub's signature."), secrets: secrets() }),
  z.strictObject({ type: z.literal("stripe").describe("Stripe's signature."), secrets: secrets(), tolerance }),
  z.strictObject({ type: z.literal("shopify").describe("Shopify's signature."), secrets: secrets() }),
  z.strictObject({ type: z.literal("slack").describe("Slack's signature."), secrets: secrets(), tolerance }),
  hmac,
  token,
  basic,
  jwt,
] as const;

const TYPES = choices.map((choice) => choice.shape.type.value).join(", ");

export const authSettings = z.discriminatedUnion("type", choices, {
  error: ({ input }) =>
    input === undefined
      ? "A webhook source needs auth. Say how senders prove who they are, or say auth: { type: none } aloud to let anyone send."
      : `This names no kind of authentication. Write { type: ... } with one of ${TYPES}.`,
});

export type WebhookAuthSettings = z.output<typeof authSettings>;
export type HmacAuthSettings = z.output<typeof hmac>;
export type TokenAuthSettings = z.output<typeof token>;
export type BasicAuthSettings = z.output<typeof basic>;
export type JwtAuthSettings = z.output<typeof jwt>;
